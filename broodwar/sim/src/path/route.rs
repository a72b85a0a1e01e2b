//! The regions that a journey crosses.

use super::heap::Heap;
use crate::{Fine, Point, Terrain};

struct Node {
    region: u16,
    position: Fine,
    cost: i32,
    parent: Option<usize>,
}

/// A* from the region of `start` to that of `destination`, over the centres of those between.
pub(crate) fn find(terrain: &Terrain, start: Point, destination: Point) -> Option<Vec<u16>> {
    let (first, last) = (terrain.region_under(start)?, terrain.region_under(destination)?);
    if first.id == last.id {
        return Some(vec![first.id]);
    } else if first.walkable && first.group != last.group {
        return None;
    }
    let goal = Fine::from(destination);
    let mut nodes = Vec::with_capacity(16);
    nodes.push(Node { region: first.id, position: start.into(), cost: 0, parent: None });
    let mut open = Heap::with_capacity(16);
    open.push(0, 0);
    while let Some(current) = open.pop() {
        let Node { region, position: here, cost: cost_here, .. } = nodes[current];
        if region == last.id {
            let mut route: Vec<u16> =
                std::iter::successors(Some(current), |&node| nodes[node].parent)
                    .map(|node| nodes[node].region)
                    .collect();
            route.reverse();
            return Some(route);
        }
        // Neighbours outside a window of the map are left out.
        for neighbour in
            terrain.region(region)?.neighbours.iter().filter_map(|&id| terrain.region(id))
        {
            let position = if neighbour.id == last.id { goal } else { neighbour.center };
            let cost = cost_here.saturating_add(here.distance(position));
            let node = Node { region: neighbour.id, position, cost, parent: Some(current) };
            let key = cost.saturating_add(position.distance(goal));
            match nodes.iter().position(|known| known.region == neighbour.id) {
                None => {
                    open.push(nodes.len(), key);
                    nodes.push(node);
                }
                Some(known) if cost < nodes[known].cost => {
                    open.improve(known, key);
                    nodes[known] = node;
                }
                Some(_) => {}
            }
        }
    }
    None
}

/// The game's rough length of the way between two pixels.
pub(crate) fn length(terrain: &Terrain, start: Point, destination: Point) -> Option<i32> {
    if terrain.region_id_at(start)? == terrain.region_id_at(destination)? {
        return Some(start.distance(destination));
    }
    let route = find(terrain, start, destination)?;
    if route.len() <= 2 {
        return Some(start.distance(destination));
    }
    let center = |id| terrain.region(id).map(|region| region.center.pixel());
    route.windows(2).map(|pair| Some(center(pair[0])?.distance(center(pair[1])?))).sum()
}
