//! Building the engine's options in a front end.

/// A struct expression for a `#[non_exhaustive]` type of another crate. The fields that it leaves
/// out keep their defaults.
#[macro_export]
macro_rules! options {
    ($($type:ident)::+ { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut options = $($type)::+::default();
        $(options.$field = $crate::options!(@value $field $($value)?);)*
        options
    }};
    (@value $field:ident $value:expr) => { $value };
    (@value $field:ident) => { $field };
}
