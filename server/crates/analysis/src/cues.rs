//! The patterns that read people's wording, gathered by what they recognise.
//!
//! They are English, with a little Chinese and Japanese. Each comes with an example, which a test holds
//! it to. A pattern for syntax, such as an arrow or a list marker, is no cue and stays with its reader.

pub mod absence;
pub mod columns;
pub mod descriptions;
pub mod excuses;
pub mod filing;
pub mod folders;
pub mod mentions;
pub mod paths;
pub mod routes;
pub mod sections;
pub mod substitutions;

#[macro_export]
macro_rules! define_cues {
    ($($(#[$about:meta])* $name:ident = $pattern:literal, as in $example:literal;)*) => {
        $(
            $(#[$about])*
            pub static $name: syntax::text::Pattern = syntax::text::compile!($pattern);
        )*

        #[test]
        fn each_cue_matches_its_example_and_not_just_anything() {
            $(
                assert!($name.is_match($example), "{} misses its example", stringify!($name));
                assert!(!$name.is_match("green tea"), "{} matches anything", stringify!($name));
            )*
        }
    };
}
