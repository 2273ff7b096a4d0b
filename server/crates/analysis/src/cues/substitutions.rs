//! The wording around text that a host may replace or run.

crate::define_cues! {
    /// Ends just before an amount. "The price of $0" may well mean an argument.
    BEFORE_MONEY = r"(?i)(?:\b(?:costs?|costing|pays?|paid|spen[dt]|charge[sd]?|worth|only|about|under|over|at least|up to|(?:price|fee|budget|cost)\W*(?:is|:))|[~<>≈])[ *]*$",
        as in "A shower costs ";

    /// Shows that a line is about money: a rate, or an amount that no host takes for an argument.
    MONEY = r"(?i)\$\d ?(?:/(?:mo|yr|year|day|h|user|seat|\d|[kmg]\b)|per |each\b|an? (?:month|year|day|hour)|million|billion|usd)|\$\d(?:\d|[.,]\d|[kmb]\b| ?[-–] ?\$?\d\d)",
        as in "$2 per shower";

    /// Introduces a block that shows how something is written.
    TEACHES_SYNTAX = r"(?i)\b(?:examples?|syntax|e\.g|like this|wrong|do not write|don't write)\b",
        as in "Show the user this example:";
}
