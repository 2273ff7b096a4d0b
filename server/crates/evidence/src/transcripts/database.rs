//! The SQLite stores. Each row becomes the record that its agent's export would hold.

use std::io::Read;
use std::path::Path;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};
use serde_json::{Map, Value};

use super::Agent;
use super::files::{RECORD_BYTES, dispatch};
use super::json::{Json, Object};
use super::recorder::Recorder;
use super::zstd::Frames;

/// Each part with its message. The same file holds logins, in tables that are never read.
const OPENCODE_PARTS: &str = "SELECT coalesce(p.rowid, m.rowid), s.parent_id IS NOT NULL, s.directory AS cwd, \
    s.id AS sessionID, m.time_created AS timestamp, m.data AS message, p.data AS part, \
    p.id IS (SELECT max(id) FROM part WHERE message_id = m.id) AS is_last \
    FROM message m JOIN session s ON s.id = m.session_id LEFT JOIN part p ON p.message_id = m.id \
    ORDER BY m.session_id, m.time_created, m.id, p.id";

pub fn read(file: &Path, out: &mut Recorder) -> anyhow::Result<()> {
    let database = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    match query(&database)? {
        Some((agent, sql)) => rows(&database, agent, &sql, out),
        None => Ok(()),
    }
}

/// Whose store it is, and how to get each row's number, whether it is a subagent's, and its fields.
fn query(database: &Connection) -> rusqlite::Result<Option<(Agent, String)>> {
    let has = |table: &str, column: &str| {
        database.query_row(
            "SELECT count(*) > 0 FROM pragma_table_info(?1) WHERE name = ?2",
            [table, column],
            |row| row.get::<_, bool>(0),
        )
    };

    let of_session = |column: &str| {
        has("sessions", column).map(|found| {
            if found {
                format!("(SELECT s.{column} FROM sessions s WHERE s.id = m.session_id)")
            } else {
                "NULL".into()
            }
        })
    };
    let (agent, subagent, table, order) = if has("transcript_events", "event_json")? {
        (Agent::OpenClaw, "0".into(), "transcript_events", "seq")
    } else if has("messages", "parts")? {
        (Agent::Crush, format!("{} <> ''", of_session("parent_session_id")?), "messages", "m.rowid")
    } else if has("messages", "tool_calls")? {
        (Agent::Hermes, format!("{} = 'subagent'", of_session("source")?), "messages", "m.rowid")
    } else if has("part", "message_id")? && has("session", "directory")? {
        return Ok(Some((Agent::OpenCode, OPENCODE_PARTS.into())));
    } else {
        return Ok(None);
    };

    let cwd = if agent == Agent::Hermes { of_session("cwd")? } else { "NULL".into() };
    let sql =
        format!("SELECT m.rowid, {subagent}, {cwd} AS cwd, m.* FROM {table} m ORDER BY session_id, {order}");
    Ok(Some((agent, sql)))
}

fn rows(database: &Connection, agent: Agent, sql: &str, out: &mut Recorder) -> anyhow::Result<()> {
    let mut query = database.prepare(sql)?;
    let columns: Vec<String> = query.column_names().map(Into::into).collect();
    let mut rows = query.query([])?;

    while let Some(row) = rows.next()? {
        out.line = row.get::<_, i64>(0)?.unsigned_abs();
        out.subagent = row.get::<_, Option<bool>>(1)?.unwrap_or(false);
        let mut fields = Map::new();

        for (index, name) in columns.iter().enumerate().skip(2) {
            fields.insert(name.clone(), value(row.get_ref(index)?));
        }

        let text = |name: &str| fields.get(name).and_then(Value::as_str).filter(|text| !text.is_empty());
        let record = if agent == Agent::OpenClaw {
            out.session(agent, text("session_id").unwrap_or_default(), "");
            out.time = fields.get("created_at").and_then(|time| Json(&time.to_string()).time());
            text("event_json").or(text("event_zstd")).unwrap_or_default().into()
        } else {
            serde_json::to_string(&fields)?
        };
        dispatch(Object::parse(&record), &mut Some(agent), out);
    }

    Ok(())
}

fn value(cell: ValueRef) -> Value {
    match cell {
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) if text.len() <= RECORD_BYTES => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(blob) => {
            let mut text = String::new();
            let unpacked = Frames::new(blob).take(RECORD_BYTES as u64).read_to_string(&mut text);
            unpacked.map_or(Value::Null, |_| text.into())
        }
        _ => Value::Null,
    }
}
