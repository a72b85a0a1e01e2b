//! The map as bytes.

use std::sync::Arc;

use tempi_sim::{Base, BaseKind, Resource, Terrain};

use super::codec::{Reader, put, put_bytes};
use crate::{Map, Point, Rect};

const WHOLE_MAP: u8 = 0;
const LAYOUT: u8 = 1;
/// Pixels along a walk cell, and cells along a tile.
const CELL: u32 = 8;
const CELLS: u32 = 4;

pub(super) fn write(out: &mut Vec<u8>, terrain: &Arc<Terrain>) {
    let ((width, height), area) = (terrain.map_size_tiles(), terrain.area());
    let last = |tiles: u32| (tiles * CELLS * CELL) as i32 - 1;
    if area != Rect::new(0, 0, last(width), last(height)) {
        // The regions of a part of a map cannot be worked out from that part, so they are stored.
        let corner = Point::new(area.left, area.top);
        let mut base = Base::new("terrain", BaseKind::Start, corner, Arc::clone(terrain));
        base.patches.push(Resource::new(corner, 0));
        out.push(LAYOUT);
        return put_bytes(out, base.to_json().as_bytes());
    }
    out.push(WHOLE_MAP);
    put(out, width);
    put(out, height);
    let cell = |x: u32, y: u32| {
        let pixel = Point::new((x * CELL) as i32, (y * CELL) as i32);
        terrain.ground_height(pixel) << 1 | u8::from(terrain.is_walkable(pixel))
    };
    let rows = (0..CELLS * height).flat_map(|y| (0..CELLS * width).map(move |x| cell(x, y)));
    for run in rows.collect::<Vec<u8>>().chunk_by(u8::eq) {
        put(out, (run.len() as u32) << 3 | u32::from(run[0]));
    }
}

pub(super) fn read(reader: &mut Reader) -> Option<Map> {
    if reader.byte()? == LAYOUT {
        return Some(Base::from_json(reader.text()?).ok()?.terrain.into());
    }
    let mut side = || reader.number().filter(|&tiles| tiles <= 256);
    let (width, height) = (side()?, side()?);
    let count = (width * height * CELLS * CELLS) as usize;
    let mut cells = Vec::with_capacity(count);
    while cells.len() < count {
        let run = reader.number()?;
        cells.resize(count.min(cells.len() + (run >> 3) as usize), run as u8 & 7);
    }
    let walkable: Vec<bool> = cells.iter().map(|cell| cell & 1 == 1).collect();
    let heights: Vec<u8> = cells.iter().map(|cell| cell >> 1).collect();
    Some(Arc::new(Terrain::from_map(width, height, &walkable, &heights).ok()?).into())
}
