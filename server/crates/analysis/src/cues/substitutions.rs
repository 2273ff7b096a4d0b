//! The wording around text that a host may replace or run.

crate::define_cues! {
    /// A line about money, where `$2` is an amount.
    MONEY = r"(?i)\b(?:costs?|pric(?:e|es|ed|ing)|fees?|budget|pays?|paid|spen[dt]|charge[sd]?|revenue|worth|dollars?|usd|free tier|million|billion)\b|\$\d ?(?:/|per |each\b|an? (?:month|year|day|hour))|\$\d(?:\d|[.,]\d|[kmb]\b| ?[-–] ?\$?\d\d)",
        as in "A shower costs $2.";

    /// Introduces a block that shows how something is written.
    TEACHES_SYNTAX = r"(?i)\b(?:examples?|syntax|e\.g|like this|wrong|do not write|don't write)\b",
        as in "Show the user this example:";
}
