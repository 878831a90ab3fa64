//! GDL files.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(game) = zermelo_gdl::open(text, &zermelo_core::Lease::unlimited()) {
        zermelo_fuzz::play(&*game);
    }
});
