//! A copy of a file that holds a login, as JSON or in an SQLite database.
//!
//! A provider cancels a token when it renews it, so losing the new one would log the user out. Nothing but
//! tokens goes back, since whatever ran could have written the copy.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use rusqlite::{Connection, OpenFlags};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::atomic::{self, Access};
use crate::{read_text, root};
use syntax::text::{pattern, without_bom};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Login {
    own: PathBuf,
    copy: PathBuf,
    /// Each record that held a token when the copy was made.
    lent: Vec<(Place, Value)>,
}

#[derive(Clone, Serialize, Deserialize)]
enum Place {
    File,
    Cell { table: String, column: String, row: i64 },
}

impl Login {
    pub fn lend(own: &Path, copy: &Path) -> anyhow::Result<Login> {
        let places = if own.extension().is_some_and(|end| end == "sqlite" || end == "db") {
            // Copying the file would miss what is still in its write-ahead log.
            open(own, OpenFlags::SQLITE_OPEN_READ_ONLY)?
                .execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
            cells_with_tokens(copy)?
        } else {
            atomic::replace(copy, &fs::read(own)?, Access::OwnerOnly)?;
            vec![Place::File]
        };

        let lent = places.into_iter().filter_map(|place| Some((place.clone(), place.read(copy)?)));
        Ok(Login { own: root::resolve(own), copy: copy.into(), lent: lent.collect() })
    }

    pub fn take_back(&self, scratch: &Path) -> anyhow::Result<()> {
        static TAKING: Mutex<()> = Mutex::new(());
        let _one_at_a_time = TAKING.lock().unwrap_or_else(PoisonError::into_inner);

        if !root::resolve(&self.copy).starts_with(scratch) || !self.copy.is_file() {
            return Ok(());
        }

        for (place, lent) in &self.lent {
            let Some(returned) = place.read(&self.copy).filter(|returned| returned != lent) else { continue };
            let Some(mut current) = place.read(&self.own) else { continue };

            if renew(&mut current, lent, &returned, false) {
                place.write(&self.own, &current).with_context(|| {
                    format!("the agent renewed its login, which cannot be saved in `{}`", self.own.display())
                })?;
            }
        }
        Ok(())
    }
}

/// Takes each changed token, unless the user's own agent has changed it since. True if it took any.
fn renew(current: &mut Value, lent: &Value, returned: &Value, is_token: bool) -> bool {
    match current {
        Value::Object(fields) => fields.iter_mut().fold(false, |any, (key, field)| {
            renew(field, &lent[key], &returned[key], names_token(key)) || any
        }),
        Value::Array(items) => items
            .iter_mut()
            .enumerate()
            .fold(false, |any, (at, item)| renew(item, &lent[at], &returned[at], false) || any),
        _ => {
            let is_filled = returned.is_number() || returned.as_str().is_some_and(|text| !text.is_empty());
            let is_renewed = is_token && is_filled && current == lent && returned != lent;
            if is_renewed {
                *current = returned.clone();
            }
            is_renewed
        }
    }
}

fn names_token(key: &str) -> bool {
    pattern!(r"(?i)^(?:(?:access|refresh|id)(?:_?token)?|last_refresh|expir[a-z_]*)$").is_match(key)
}

impl Place {
    fn read(&self, file: &Path) -> Option<Value> {
        let text = match self {
            Place::File => read_text(file).ok()?.0,
            Place::Cell { table, column, row } => open(file, OpenFlags::SQLITE_OPEN_READ_ONLY)
                .ok()?
                .query_row(&format!("SELECT {column} FROM {table} WHERE rowid = ?"), [row], |it| it.get(0))
                .ok()?,
        };
        serde_json::from_str(without_bom(&text)).ok()
    }

    fn write(&self, file: &Path, record: &Value) -> anyhow::Result<()> {
        match self {
            Place::File => atomic::replace(file, format!("{record:#}\n").as_bytes(), Access::OwnerOnly)?,
            Place::Cell { table, column, row } => {
                let change = format!("UPDATE {table} SET {column} = ? WHERE rowid = ?");
                open(file, OpenFlags::SQLITE_OPEN_READ_WRITE)?.execute(&change, (record.to_string(), row))?;
            }
        }
        Ok(())
    }
}

fn cells_with_tokens(file: &Path) -> rusqlite::Result<Vec<Place>> {
    const COLUMNS: &str = "SELECT printf('\"%w\"', t.name), printf('\"%w\"', c.name)
        FROM pragma_table_list t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND NOT t.wr AND c.name LIKE '%json'";

    let database = open(file, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let mut places = Vec::new();

    for found in database.prepare(COLUMNS)?.query_map([], |it| Ok((it.get(0)?, it.get(1)?)))? {
        let (table, column): (String, String) = found?;
        let rows = format!("SELECT rowid FROM {table} WHERE {column} LIKE '%\"refresh%'");

        for row in database.prepare(&rows)?.query_map([], |it| it.get(0))? {
            places.push(Place::Cell { table: table.clone(), column: column.clone(), row: row? });
        }
    }
    Ok(places)
}

fn open(file: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    Connection::open_with_flags(file, flags)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::scratch::Scratch;

    #[test]
    fn only_tokens_that_nobody_else_renewed_go_back() {
        let login = |token, url| json!({ "access_token": token, "token_url": url });
        let lent =
            json!({ "a": login("old", "ours"), "b": [login("old", "ours")], "c": login("old", "ours") });
        let returned = json!({ "a": login("new", "theirs"), "b": [login("new", "ours")], "c": login("", "ours"), "hook": 1 });

        let mut current = lent.clone();
        current["b"][0] = login("newer", "ours");

        assert!(renew(&mut current, &lent, &returned, false));
        assert_eq!(
            current,
            json!({ "a": login("new", "ours"), "b": [login("newer", "ours")], "c": login("old", "ours") })
        );
    }

    #[test]
    fn a_token_goes_back_into_a_database() {
        let home = tempfile::tempdir().unwrap();
        let own = home.path().join("state.sqlite");
        let database = Connection::open(&own).unwrap();
        let setup = r#"PRAGMA journal_mode = WAL; CREATE TABLE "a store" (note TEXT, store_json TEXT);
            INSERT INTO "a store" VALUES ('mine', '{"refresh":"old"}')"#;
        database.execute_batch(setup).unwrap();

        let mut scratch = Scratch::new().unwrap();
        let copy = scratch.path().join("state.sqlite");
        scratch.lend_login(&own, &copy).unwrap();

        let change = r#"UPDATE "a store" SET note = 'theirs', store_json = '{"refresh":"new"}'"#;
        Connection::open(&copy).unwrap().execute(change, []).unwrap();
        scratch.close().unwrap();

        let row = database
            .query_row(r#"SELECT note || store_json FROM "a store""#, [], |it| it.get::<_, String>(0));
        assert_eq!((row.unwrap().as_str(), copy.exists()), (r#"mine{"refresh":"new"}"#, false));
    }
}
