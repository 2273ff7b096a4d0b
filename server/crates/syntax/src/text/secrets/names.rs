//! The names of files, folders and variables that hold secrets.

use crate::text::{path, pattern};

pub fn is_secret_file(file: &str) -> bool {
    let file = file.to_ascii_lowercase();
    // An editor's copy holds the same.
    let file = pattern!(r"(?:[~#]|\.(?:bak|backup|old|orig|save|sw[op]))+$").replace(&file, "");
    let name = path::file_name(&file).trim_start_matches('#');

    let by_name = pattern!(
        r"(?x-u)
        ^\.env(?:rc)?(?:$|[._0-9-]) | \.env$ | ^\.dev\.vars$
        | ^[._]netrc$ | ^\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|s3cfg|boto|dockercfg|my\.cnf|vault[-_](?:token|pass))$
        | ^id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]*)?$
        | \.(?:key|ppk|p8|p12|pfx|jks|keystore|kdbx|keytab|tfstate|kubeconfig)$ | ^kubeconfig$
        | ^\.?(?:credentials|secrets?|token)$ | ^token\.(?:json|pickle)$
        | (?:^|[._-])(?:credentials|creds)\.(?:json|ya?ml|toml|ini|csv|txt)$
        | ^(?:client_secret|service[-_]account)[\w.-]*\.json$"
    );
    let by_place = pattern!(r"(?:^|/)\.(?:kube/config|docker/config\.json|codex/auth\.json)$");
    // A chart or a manual has a file of this name that only shows the form.
    let is_store = pattern!(r"^\.?secrets?\.(?:json|ya?ml|toml|ini|txt)$").is_match(name)
        && !pattern!(r"(?:^|/)(?:templates?|examples?)/").is_match(&file);

    (by_name.is_match(name) || by_place.is_match(&file) || is_store)
        && !pattern!(r"example|sample|template|\.(?:dist|tm?pl|schema)(?:\.|$)").is_match(name)
}

pub fn is_secret_folder(folder: &str) -> bool {
    [".aws", ".azure", ".env", ".gnupg", ".secrets", ".ssh"]
        .contains(&&*path::file_name(folder).to_lowercase())
}

/// What a variable, a key or a flag says that its value is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    /// Chosen by a person, so it may be short.
    Password,
    /// Made by a service.
    Token,
    /// As often a map's key, or a fact about a secret.
    Doubtful,
}

pub(super) fn label(name: &str) -> Option<Label> {
    let spaced = pattern!("([a-z])([A-Z])").replace_all(name, "${1}_${2}").to_ascii_lowercase();
    let words: Vec<&str> =
        spaced.split(|c: char| !c.is_ascii_alphabetic()).filter(|it| !it.is_empty()).collect();
    let has = |wanted: &str| wanted.split(' ').any(|it| words.contains(&it));
    let ends = |wanted: &str| wanted.split(' ').any(|it| words.iter().any(|word| word.ends_with(it)));

    let is_variable = words.len() > 1 && !name.contains(|c: char| c.is_ascii_lowercase());
    let is_qualified = has("api access private signing encryption master license account subscription");
    // By themselves, these are a test's result and the current folder.
    let is_short_password = has("pass pwd pw") && words.len() > 1;

    let label = if ends("password passwd passphrase") || is_short_password {
        Label::Password
    } else if ends("token secret apikey accesskey secretkey privatekey credential credentials")
        || has("auth authorization cookie creds secrets")
        || (has("key") && is_qualified)
        || (has("key keys pat") && is_variable)
    {
        Label::Token
    } else {
        return (ends("key") || has("pass pwd")).then_some(Label::Doubtful);
    };

    let facts = "id ids name names url uri endpoint file path dir address arn ref type count length limit hash \
        policy prefix header env var version method mode provider user username domain host rate";
    let is_about_one = words.last().is_some_and(|last| facts.split_whitespace().any(|it| it == *last));
    let is_public = has("public publishable page next continuation idempotency partition cache");
    Some(if is_about_one || is_public { Label::Doubtful } else { label })
}
