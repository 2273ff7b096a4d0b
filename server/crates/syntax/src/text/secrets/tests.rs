//! Every secret here is invented, and is put together at run time so that no scanner finds it in the source.

use super::names::is_secret_file;
use super::*;

fn random(length: usize) -> String {
    let alphabet = b"q7Zr2Kw9Vb4Nh8Tm3Jd6Gc5Lf";
    (0..length).map(|at| char::from(alphabet[at * 7 % alphabet.len()])).collect()
}

fn armoured(body: &str) -> String {
    let kind = "PRIVATE KEY";
    format!("-----BEGIN {kind}-----\n{body}\n-----END {kind}-----")
}

#[test]
fn a_secret_in_a_file_is_found_however_the_file_is_saved() {
    let (long, short) = (random(40), random(10));
    for secret in [
        armoured(&random(64)),
        serde_json::json!({ "pem": armoured(&random(64)) }).to_string(),
        format!("Use ghp_{long}."),
        format!("AKIA{}", random(16).to_uppercase()),
        format!("eyJ{long}.eyJ{long}.{long}"),
        format!("{{\"refresh_token\": \"{long}\"}}"),
        format!("SECRET_KEY_BASE={long}"),
        format!("const apiKey = '{long}';"),
        format!("<password>{short}</password>"),
        format!("db_password: {short}"),
        format!("machine sea login mate password {short}"),
        format!("postgres://mate:{short}@db/ships"),
        format!("curl -H 'Authorization: Bearer {long}'"),
    ] {
        let text = format!("Marée\n{secret}\nTides\n");
        let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.clone().into_bytes(), format!("\u{feff}{text}").replace('\n', "\r\n").into(), wide]
        {
            assert!(held_in(&bytes).is_some_and(|it| it.ends_with("on line 2")), "{secret}");
        }

        let shown = without_keys(&text);
        assert!(
            !shown.to_lowercase().contains(&short.to_lowercase()) && shown.ends_with("\nTides\n"),
            "{shown}"
        );
    }
}

#[test]
fn examples_names_and_code_are_no_secrets() {
    for text in [
        armoured("MIIEvQIBADANBg..."),
        format!("ghp_{}", "x".repeat(36)),
        format!("AKIA{}EXAMPLE", "IOSFODNN7"),
        format!("rowKey: {0}\nnextPageToken: {0}\ncommit {0}", random(40)),
        r##"{"token": "color-primary-500", "tokens": {"brand": "#1a73e8"}}"##.into(),
        "API_KEY=your-api-key-here\nTOKEN=${GITHUB_TOKEN}\npassword: <password>".into(),
        "password = hash_v2(input1)\npassword: 'password123'\ntoken = process.env.AUTH0_TOKEN".into(),
        "--token \"repoV2/$PROJECT/$REPO_ID\" with PASSWORD = 'myS3cr3t'".into(),
        r#"{"call": "checkPassword", "ss1Signature": 1} db://mate:${DB_PASSWORD:-localdev}@db:5432"#.into(),
        "postgres://user:password@localhost and sk-learn-is-a-library-for-python3".into(),
    ] {
        assert_eq!(held_in(text.as_bytes()), None, "{text}");
    }
}

#[test]
fn a_labelled_value_is_hidden_in_what_a_program_prints() {
    for form in [
        "DB_PASS=#",
        "SECRET_KEY_BASE=#",
        "--env=PGPASSWORD=ab&#",
        "PASSWORD='two #'",
        r##"{\"password\":\"#\"}"##,
        "redis://:#@db",
        "amqp://mate:p@#@db",
        "mysql -u root -p#",
        "sshpass -p # ssh sea",
        "curl -u mate:#",
        "Authorization: token #",
        "--api-key #",
        "the password is #",
    ] {
        let text = form.replace('#', "gull07x");
        assert!(!without_passwords(&text).contains("gull") && !masked(&text).contains("gull"), "{form}");
    }

    let answer =
        format!("Basic usage: mkdir -pv out. The token: expired. key: value, at commit {}", random(40));
    assert_eq!(without_passwords(&answer), answer);
}

#[test]
fn a_variable_is_secret_by_any_word_of_its_name() {
    let holds = |name: &str, value: &str| !environment::secrets_of(name, value).is_empty();
    for name in
        ["DB_PASS", "SECRET_KEY_BASE", "ACME_TOKEN_2", "PGPASSWORD", "STRIPE_KEY_LIVE", "GH_PAT", "SECRET_ID"]
    {
        assert!(holds(name, "gull07x"), "{name}");
    }

    assert!(holds("DATABASE_URL", &format!("postgres://mate:{}@db", random(8))));
    for (name, value) in [
        ("PWD", "/home/mate"),
        ("SSH_AUTH_SOCK", "/tmp/agent.1"),
        ("GIT_AUTHOR_NAME", "The Mate"),
        ("MAX_TOKENS", "1000000"),
        ("DB_PASSWORD", "postgres"),
    ] {
        assert!(!holds(name, value), "{name}");
    }
}

#[test]
fn files_are_known_by_name() {
    let secret = ".env~ .ENV-prod .envrc.local prod.env id_dsa id_ed25519_work server.key token.json \
        gcp-credentials.json client_secret_1.json .pgpass .netrc.bak .kube/config secrets.yaml";
    for name in secret.split(' ') {
        assert!(is_secret_file(&format!("skills/tides/{name}")), "{name}");
    }

    for name in "tokens.json .env.example id_rsa.pub credentials.md secrets.py ca.pem templates/secret.yaml"
        .split(' ')
    {
        assert!(!is_secret_file(name), "{name}");
    }
}

#[test]
fn a_key_in_everyday_code_is_found_and_a_placeholder_there_is_not() {
    for form in [
        "API_KEY: str = \"@\"",
        "const apiKey: string | undefined = '@';",
        "var apiKey string = \"@\"",
        "os.getenv('API_KEY', '@')",
        "config(\"API_KEY\", default=\"@\")",
        "process.env.API_KEY || \"@\"",
        "os.environ.get('API_KEY') or '@'",
        "define('DB_PASSWORD', '@');",
        "echo ${API_KEY:-@}",
        "ENV API_KEY @",
        "- name: API_KEY\r\n  value: @",
        "<add key=\"ApiKey\" value=\"@\"/>",
        r#"{"name":"sessionid","value":"@"}"#,
    ] {
        let text = form.replace('@', &random(32));
        assert!(held_in(text.as_bytes()).is_some(), "{form}");
        assert_eq!(without_keys(&text), form.replace('@', MASK));

        for placeholder in ["your-key-here", "OTHER_KEY_2", "<key>", ""] {
            assert_eq!(held_in(form.replace('@', placeholder).as_bytes()), None, "{form}");
        }
    }
}

#[test]
fn a_password_may_be_made_of_words() {
    let holds = |name: &str, value: &str| held_in(format!("{name}={value}").as_bytes()).is_some();
    assert!(holds("DB_PASSWORD", "Harbour-Mate-2024") && holds("DB_PASSWORD", "harbour-mate-77"));
    assert!(!holds("DB_PASSWORD", "Your-Password-2024") && !holds("DB_PASSWORD", "settings.db2"));
    assert!(!holds("TOKEN", "Harbour-Mate-2024"));
}

#[test]
fn a_file_with_a_secrets_name_may_show_that_it_is_none() {
    for (file, text, is_harmless) in [
        ("token.json", r##"{"color": {"brand": {"value": "#1a73e8"}}, "font": "Inter"}"##, true),
        ("token.json", r##"{"brand": "#1a73e8", "token": "gull"}"##, false),
        ("token.json", r#"{"access": "gull"}"#, false),
        ("token.json", "gull", false),
        (".npmrc", "registry=https://npm.example.com/\r\nalways-auth=true\r\n", true),
        (".npmrc", "//npm.example.com/:_authToken=${NPM_TOKEN}\n", true),
        (".npmrc", "//npm.example.com/:_authToken=gull\n", false),
        (".npmrc", "registry=https://gull@npm.example.com/\n", false),
        (".env", "PORT=80\n", false),
    ] {
        assert_eq!(namesakes::is_harmless(file, text.as_bytes()), is_harmless, "{text}");
    }
}
