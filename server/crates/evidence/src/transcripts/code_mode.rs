//! The commands in the JavaScript with which Codex calls its tools.

use std::str::Chars;

use syntax::text::pattern;

/// One for each call of the shell, or `None` where the script computes the command.
pub fn commands(script: &str) -> Vec<Option<String>> {
    let calls = pattern!(r"\btools\.(?:exec_command|shell_command)\s*\(").split(script).skip(1);
    let command = |arguments: &str| {
        let key = pattern!(r#"[{,]\s*["']?(?:cmd|command)["']?\s*:\s*"#).find(arguments)?;
        literal(&arguments[key.end()..])
    };
    calls.map(command).collect()
}

/// The value of the string at the start, if it is the whole expression.
fn literal(source: &str) -> Option<String> {
    let mut rest = source.chars();
    let quote = rest.next().filter(|quote| matches!(quote, '"' | '\'' | '`'))?;
    let mut value = String::new();

    loop {
        match rest.next()? {
            '\\' => value.extend(escaped(&mut rest)),
            '$' if quote == '`' && rest.as_str().starts_with('{') => return None,
            next if next == quote => {
                return rest.as_str().trim_start().starts_with([',', '}']).then_some(value);
            }
            next => value.push(next),
        }
    }
}

fn escaped(rest: &mut Chars) -> Option<char> {
    Some(match rest.next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '\n' => return None,
        'u' => char::from_u32(u32::from_str_radix(&rest.take(4).collect::<String>(), 16).ok()?)?,
        other => other,
    })
}

#[test]
fn only_a_plain_string_is_a_known_command() {
    let script = r#"const a = await tools.exec_command({workdir: "/p", cmd: "echo \"a\"\n\u00e9"});
        await Promise.all([tools.exec_command({ 'cmd': 'it\'s' }), tools.shell_command({command: `ls $HOME`})]);
        tools.exec_command({cmd: `ls ${a}`}); tools.exec_command({cmd: "ls " + a}); tools.exec_command({cmd});
        tools.apply_patch("x"); tools.exec_command({cmd: "unfinished"#;

    let found = commands(script);
    let found: Vec<_> = found.iter().map(Option::as_deref).collect();
    assert_eq!(found, [Some("echo \"a\"\né"), Some("it's"), Some("ls $HOME"), None, None, None, None]);
}
