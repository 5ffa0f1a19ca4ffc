//! Making a plan's keys and ids agree with those of its earlier imports.

use dayshift_api::Result;
use dayshift_formats::{Batch, Format};
use dayshift_store::params;

use crate::call::Call;
use crate::transfer::Import;

pub(super) fn align(
    call: &mut Call<'_>,
    workspace: Option<&str>,
    how: &Import,
    batch: &mut Batch,
) -> Result<()> {
    if batch.format != Format::Markdown {
        return Ok(());
    }
    let name = how.source.as_deref().unwrap_or(batch.format.source());
    if name != batch.format.source() {
        batch.qualify_requirements(name);
    }
    let sql = "SELECT source, title FROM todos
               WHERE workspace = ?1 AND source LIKE '%#%' ORDER BY number";
    let known: Option<Vec<(String, String)>> =
        call.read(workspace, |work, _| work.tx.all(sql, &params![work.id()]))?;
    let own = known.iter().flatten().filter_map(|(source, title)| {
        let (source, key) = source.split_once(':')?;
        (source.to_lowercase() == name.to_lowercase()).then_some((key, title.as_str()))
    });
    batch.match_keys(&Vec::from_iter(own));
    Ok(())
}
