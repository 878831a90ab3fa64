//! SGF and Go diagrams, in any encoding.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(record) = zermelo_go::Record::read(bytes) {
        let _ = record.position(record.plays().count());
    }
});
