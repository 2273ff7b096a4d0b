//! The names of folders that hold something other than the author's live skills.

crate::define_cues! {
    /// What is kept for the record, for copying, or because it was copied from elsewhere.
    SET_ASIDE = r"(?i)^[._]*(?:skills?[._-])?(?:archived?s?|retired|deprecated|legacy|old|attic|disabled|graveyard|obsolete|templates?|boilerplates?|examples?|samples?|vendored|third[_-]party|upstream|i18n|translations?|locales?)(?:[._-]skills?)?(?:[._-]?v?\d[\d._-]*)?$",
        as in "skills-archived-2025";

    /// Of those, what was live once.
    ARCHIVE = r"(?i)^[._]*(?:skills?[._-])?(?:archiv|retired|deprecated|legacy|old|attic|disabled|graveyard|obsolete)",
        as in "_retired";

    /// A skill that is only there to be copied.
    BLANK_SKILL = r"(?i)^[._]*(?:(?:skill[_-])?template|template[_-]skill|skeleton)$|^_example",
        as in "_template";

    /// A language, as translations are filed.
    LANGUAGE = r"(?i)^(?:[a-z]{2}[_-](?:cn|tw|hk|hans|hant|jp|kr|br|pt|es|mx|fr|de|it|ru|vn|tr|th)|zh|ja|ko|es|fr|de|pt|ru|vi|tr|th)$",
        as in "zh-CN";
}
