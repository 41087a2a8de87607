//! A TOML map's `[[door]]` and `[[lift]]`.

use std::collections::BTreeMap;

use super::models::Models;
use super::{MapFile, placement};
use crate::document::{DocumentError, refuse};
use crate::map::draft::Draft;
use crate::map::gltf::Marks;
use crate::map::mover::Plan;

/// `paints` has the piece of each of the file's materials.
pub(super) fn add(
    file: &MapFile,
    paints: &BTreeMap<&String, usize>,
    models: &mut Models,
    draft: &mut Draft,
) -> Result<(), DocumentError> {
    for (word, tables) in [("door", &file.door), ("lift", &file.lift)] {
        for table in tables {
            draft.takes_second_edition();
            let object = format!("the {word} on line {}", (models.line)(table.span()));
            let table = table.get_ref();
            let paint = match table.material.as_ref().map(|name| (name, paints.get(name))) {
                Some((name, None)) => {
                    refuse!("{object}: material {name:.100?} is not among the [materials]")
                }
                Some((_, Some(&piece))) => Some(draft.pieces[piece].material.clone()),
                None => None,
            };
            let plan = Plan::new(object.clone(), table.clone(), word == "lift", paint);
            plan.check().map_err(|fault| DocumentError(format!("{object} {fault}")))?;
            draft.building = Some(draft.add_mover(&object, plan)?);
            if let Some(model) = &table.model {
                models.place(
                    model,
                    [placement(table.at, table.yaw)].into_iter(),
                    Marks::default(),
                    draft,
                )?;
            }
            draft.building = None;
        }
    }
    Ok(())
}
