//! Writing a map as ELIZA's XML.

use std::fmt::{self, Write};

use quick_xml::escape::escape;
use tempi_files::text::fit_for_xml;

use super::{Map, MapInfo};

/// Text that reads back as it is. Readers drop white space at either end and change line ends.
fn text(plain: &str) -> String {
    let fit = fit_for_xml(plain);
    let escaped = escape(&*fit);
    let spell = |(at, c): (usize, char)| {
        let at_end = at == 0 || at + c.len_utf8() == escaped.len();
        let is_fragile = c.is_control() || (at_end && c.is_whitespace());
        if is_fragile { format!("&#{};", u32::from(c)) } else { c.into() }
    };
    escaped.char_indices().map(spell).collect()
}

impl Map {
    /// The map in the XML format, with a line for each hex.
    ///
    /// [`Map::parse`] reads it back as the same map, unless a name holds one of the control
    /// characters that XML has no way to write.
    pub fn to_xml(&self) -> String {
        let mut xml = String::new();
        self.write_xml(&mut xml).expect("a string takes any text");
        xml
    }

    fn write_xml(&self, xml: &mut String) -> fmt::Result {
        let MapInfo { id, name, creator, .. } = &self.info;
        writeln!(xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map id=\"{id}\">")?;
        let fields: [(_, &dyn fmt::Display); 8] = [
            ("name", &text(name)),
            ("initialCredits", &self.info.initial_credits),
            ("perBaseCredits", &self.info.per_base_credits),
            ("width", &self.info.width),
            ("height", &self.info.height),
            ("maxPlayers", &self.info.players),
            ("revision", &self.info.revision),
            ("creator", &text(creator)),
        ];
        for (tag, value) in fields {
            writeln!(xml, "  <{tag}>{value}</{tag}>")?;
        }
        writeln!(xml, "  <terrains>")?;
        for tile in &self.tiles {
            write!(xml, "    <terrain")?;
            if let Some((kind, owner)) = tile.unit {
                write!(xml, " startUnit=\"{kind}\" startUnitOwner=\"{}\"", owner.index())?;
            }
            if let Some(owner) = tile.owner {
                write!(xml, " startFaction=\"{}\"", owner.index())?;
            }
            write!(xml, " x=\"{}\" y=\"{}\" type=\"{}\"", tile.at.x, tile.at.y, tile.terrain)?;
            if let Some(direction) = tile.direction {
                write!(xml, " direction=\"{direction}\"")?;
            }
            writeln!(xml, "/>")?;
        }
        writeln!(xml, "  </terrains>\n</map>")
    }
}
