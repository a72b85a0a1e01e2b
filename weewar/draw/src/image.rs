//! A game as pixels, for videos of it.

use tempi_rules::{Coord, Game, MAX_QUANTITY, Unit};

use crate::look::{INK, PAPER, code, colour, look};

/// Pixels between neighbours, and between rows.
const PITCH: i32 = 32;
const ROW: i32 = 28;
/// From the middle of a hex to its top corner.
const RADIUS: i32 = 18;

/// Letters and digits of 3 by 5 dots, with one octal digit for each row.
#[rustfmt::skip]
const FONT: [(char, u16); 25] = [
    ('A', 0o25755), ('B', 0o65656), ('D', 0o65556), ('E', 0o74647), ('F', 0o74644),
    ('H', 0o55755), ('J', 0o11152), ('K', 0o56465), ('L', 0o44447), ('O', 0o25552),
    ('P', 0o65644), ('R', 0o65655), ('S', 0o34216), ('T', 0o72222), ('U', 0o55557),
    ('1', 0o26227), ('2', 0o61247), ('3', 0o71317), ('4', 0o55711), ('5', 0o74616),
    ('6', 0o74757), ('7', 0o71122), ('8', 0o75757), ('9', 0o75717), ('*', 0o52725),
];

type Point = (i32, i32);

/// A picture of a game in red, green and blue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    width: i32,
    height: i32,
    pixels: Vec<u8>,
}

impl Image {
    /// Draws a game with room for at least so many columns and rows, so that the frames of a
    /// video have one size on many maps. Both sides are an even number of pixels.
    pub fn new(game: &Game, columns: u8, rows: u8) -> Self {
        let info = game.map().info();
        let (columns, rows) = (info.width.max(columns.into()), info.height.max(rows.into()));
        let width = i32::from(columns) * PITCH + PITCH / 2;
        let height = (i32::from(rows) - 1) * ROW + 2 * RADIUS;
        let pixels = rgb(PAPER).repeat((width * height) as usize);
        let mut image = Self { width, height, pixels };
        let board = game.board();
        for &hex in board.hexes() {
            let (terrain, (x, y)) = (board.terrain(hex), centre(board.coord(hex)));
            image.hexagon((x, y), game.owner(hex).map_or(look(terrain).0, colour));
            match game.unit(hex) {
                Some(unit) => image.unit((x, y), unit),
                None if terrain.is_building() => image.write((x, y), &terrain.name()[..1], INK),
                None => {}
            }
        }
        image
    }

    /// The width in pixels.
    pub fn width(&self) -> usize {
        self.width as usize
    }

    /// The height in pixels.
    pub fn height(&self) -> usize {
        self.height as usize
    }

    /// Three bytes for each pixel, row by row from the top.
    pub fn into_pixels(self) -> Vec<u8> {
        self.pixels
    }

    fn unit(&mut self, (x, y): Point, unit: &Unit) {
        self.rectangle((x - 11, y - 9), (22, 16), INK);
        self.rectangle((x - 10, y - 8), (20, 14), colour(unit.owner));
        self.write((x, y - 1), code(unit.kind), INK);
        let mut badge = |x, text: &str| {
            self.rectangle((x - 4, y + 5), (8, 12), INK);
            self.write((x, y + 11), text, PAPER);
        };
        if unit.quantity < MAX_QUANTITY {
            badge(x + 5, &unit.quantity.to_string());
        }
        if unit.is_capturing() {
            badge(x - 5, "*");
        }
    }

    fn hexagon(&mut self, (x, y): Point, fill: &str) {
        for down in 1 - RADIUS..RADIUS {
            let half = ((RADIUS - down.abs()) * 7 / 4).min(PITCH / 2 - 1);
            self.rectangle((x - half, y + down), (2 * half + 1, 1), fill);
        }
    }

    /// Writes round a middle point, with dots of 2 by 2 pixels.
    fn write(&mut self, (x, y): Point, text: &str, ink: &str) {
        let left = x + 1 - 4 * text.len() as i32;
        for (left, letter) in (left..).step_by(8).zip(text.chars()) {
            let dots = glyph(letter).unwrap_or(0);
            for dot in (0..15).filter(|dot| dots >> (14 - dot) & 1 == 1) {
                self.rectangle((left + dot % 3 * 2, y - 5 + dot / 3 * 2), (2, 2), ink);
            }
        }
    }

    fn rectangle(&mut self, (left, top): Point, (width, height): Point, fill: &str) {
        let fill = rgb(fill);
        for y in top.max(0)..self.height.min(top + height) {
            for x in left.max(0)..self.width.min(left + width) {
                self.pixels[3 * (y * self.width + x) as usize..][..3].copy_from_slice(&fill);
            }
        }
    }
}

fn centre(at: Coord) -> Point {
    let (x, y) = (i32::from(at.x), i32::from(at.y));
    (x * PITCH + (1 + y % 2) * PITCH / 2, y * ROW + RADIUS)
}

fn glyph(letter: char) -> Option<u16> {
    FONT.iter().find(|(known, _)| known.eq_ignore_ascii_case(&letter)).map(|&(_, dots)| dots)
}

fn rgb(colour: &str) -> [u8; 3] {
    let number = u32::from_str_radix(&colour[1..], 16).expect("a colour is written #rrggbb");
    let [_, red, green, blue] = number.to_be_bytes();
    [red, green, blue]
}

#[cfg(test)]
mod tests {
    use tempi_rules::{Map, Seat, Settings, UnitKind};

    use super::*;

    #[test]
    fn the_font_has_the_letters_of_every_unit() {
        let mut letters = UnitKind::ALL.into_iter().flat_map(|kind| code(kind).chars());
        assert_eq!(letters.find(|&letter| glyph(letter).is_none()), None);
    }

    #[test]
    fn a_building_has_the_colour_of_its_owner() {
        let map = Map::bundled("lake").unwrap();
        let image = Image::new(&Game::new(map.clone(), &Settings::new(&map)).unwrap(), 0, 0);
        let (x, y) = centre(Coord::new(11, 5));
        let beside_the_letter = 3 * (y * image.width + x + 8) as usize;
        assert_eq!(image.pixels[beside_the_letter..][..3], rgb(colour(Seat::Red)));
    }
}
