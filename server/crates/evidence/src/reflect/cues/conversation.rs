//! What the people in a conversation say.

analysis::define_cues! {
    /// A question that only rounds an answer off.
    CLOSING_OFFER = r"(?i)\b(?:anything else|want me to|would you like|shall i|need anything)\b",
        as in "Would you like a summary?";

    /// The user has lost patience.
    SWEARING = r"(?i)\b(?:wtf|ffs|fuck\w*|bullshit|goddamn\w*|damn(?: it|it)|dammit|what the hell)\b",
        as in "what the hell";

    /// Opens a message that sets the agent right.
    CORRECTION = r"(?i)^\W*(?:wrong\b|(?:that|this|it)(?:['’]s| is| was) (?:not (?:what|right|correct|it|the)|wrong|incorrect)|i (?:said|told you|asked for|meant)\b|you (?:didn['’]?t|did not|forgot|missed|ignored)|why did(?:n['’]?t)? you|still (?:wrong|broken|not|fail)|stop\W+(?:that|doing|you))|^\W*(?:不对|错了)",
        as in "That's not what I meant";

    /// Opens a message that may set the agent right.
    REFUSAL = r"(?i)^\W*(?:no|nope)[,.!:—-]",
        as in "No, the other one";

    /// Shows that such a refusal is only polite.
    CONTENT = r"(?i)\b(?:thanks|thank you|that['’]s (?:all|fine|ok))",
        as in "No, thanks";
}
