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

    /// A normalized word that any request or complaint may have, whatever it is about.
    EVERYDAY_WORD = r"^(?:wrong|incorrect|correct|right|nope|yes|ok|okay|go|ahead|continue|thanks|sorry|masked|thats|youre|ive|isnt|didnt|doesnt|cant|wont|said|say|told|tell|meant|mean|forgot|missed|ignored|still|broken|fail(?:s|ed|ing)?|work(?:s|ed|ing)?|stop|doing|done|try|instead|actually|really|completely|totally|already|never|always|only|way|one|thing|things|something|anything|hell|damn|here|same|first|last|new|old|time|times|read|look|see|check|think|know|make|made|write|wrote|add|fix|change|changed|update|create|show|give|put|let|lets|answer|question|result|output|error|bug|file|files|code|function|script|line|follow(?:ed|ing)?|instructions?|careful(?:ly)?|pay|attention|listen|understand|stupid|idiot|useless|seriously|mistakes?|properly|exactly|keep|much|many|good|bad|better|worse|不|对|错)$",
        as in "wrong";
}
