//! Reads a git URL, or a link to a page of a repository.

use anyhow::{bail, ensure};
use percent_encoding::percent_decode_str;

use syntax::text::pattern;

/// Any other is a helper program, and `ext::` runs whatever the URL says.
const TRANSPORTS: [&str; 5] = ["https", "http", "ssh", "git", "file"];

#[derive(Debug, PartialEq)]
pub(super) struct Address {
    pub url: String,
    /// What follows a `#`.
    pub revision: Option<String>,
    /// What follows `/tree/`: a ref and then a folder. Only the repository knows where the ref ends.
    pub page: Option<String>,
}

impl Address {
    /// `None` for what can only be a path.
    pub fn parse(given: &str) -> anyhow::Result<Option<Address>> {
        let given = given.strip_prefix("git+").unwrap_or(given);
        if let Some(found) = pattern!(r"^([A-Za-z][\w+.-]*)(::|://)").captures(given) {
            if &found[2] == "::" || !TRANSPORTS.contains(&&found[1]) {
                bail!("the transport `{}` is not allowed; use one of {}", &found[0], TRANSPORTS.join(", "));
            }
        } else if !pattern!(r"^\w[\w.-]*@\w[\w.-]*:").is_match(given) {
            return Ok(None);
        }
        ensure!(!given.contains(char::is_control), "the URL holds a control character");

        let page = pattern!(r"^(https?://[^?#]+?/-|https?://[^/]+/[^/]+/[^/]+)/(?:tree|blob)/([^?#]+)");
        if let Some(found) = page.captures(given) {
            let page = percent_decode_str(&found[2]).decode_utf8()?;
            let page = page.trim_end_matches('/').trim_end_matches("/SKILL.md");
            let url = found[1].trim_end_matches("/-").to_owned();
            return Ok(Some(Address { url, revision: None, page: Some(page.to_owned()) }));
        }

        let (url, revision) = given.split_once('#').map_or((given, None), |(url, rest)| (url, Some(rest)));
        let url = if url.starts_with("http") { url.split('?').next().unwrap_or(url) } else { url };
        Ok(Some(Address { url: url.to_owned(), revision: revision.map(str::to_owned), page: None }))
    }

    /// The folder that `git clone` would make.
    pub fn name(&self) -> &str {
        let path = self.url.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/');
        let name = path.rsplit(['/', '\\', ':']).next().unwrap_or(path);
        if super::require_plain(name).is_ok() { name } else { "skill" }
    }
}

#[cfg(test)]
mod tests {
    use super::Address;

    #[test]
    fn a_url_is_split_into_its_repository_ref_and_page() {
        let repository = "https://example.invalid/o/r";
        for (given, url, revision, page) in [
            ("git+https://example.invalid/o/r#v1", repository, Some("v1"), None),
            ("https://example.invalid/o/r?tab=readme", repository, None, None),
            ("https://example.invalid/o/r/tree/main/a%20b/", repository, None, Some("main/a b")),
            ("https://example.invalid/o/r/blob/v1/a/SKILL.md#L3", repository, None, Some("v1/a")),
            ("https://example.invalid/o/r/-/tree/v1/a?ref_type=tags", repository, None, Some("v1/a")),
            ("git@example.invalid:o/r.git", "git@example.invalid:o/r.git", None, None),
            ("file:///o/p/tree/r/.git", "file:///o/p/tree/r/.git", None, None),
        ] {
            let address = Address::parse(given).unwrap().unwrap();
            assert_eq!(
                (&*address.url, address.revision.as_deref(), address.page.as_deref(), address.name()),
                (url, revision, page, "r"),
            );
        }
    }

    #[test]
    fn a_path_is_no_url() {
        for given in ["skills/a", "C:/skills", r"C:\skills", "a@1.tar.gz", "./a@b:c"] {
            assert_eq!(Address::parse(given).unwrap(), None, "{given}");
        }
    }
}
