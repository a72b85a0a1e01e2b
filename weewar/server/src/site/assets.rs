//! The browser code, styles and art, embedded in the executable.

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/js");
static STYLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/css");
static ART: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/art");

/// A file's text and its media type.
fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let (folder, name) = path.split_once('/')?;
    let (files, media_type) = match folder {
        "js" => (&SCRIPTS, "text/javascript; charset=utf-8"),
        "css" => (&STYLES, "text/css; charset=utf-8"),
        "art" => (&ART, "image/svg+xml"),
        _ => return None,
    };
    Some((files.get_file(name)?.contents_utf8()?, media_type))
}

/// The entity tag of some contents.
pub(super) fn tag(contents: &str) -> String {
    format!("\"{}\"", BASE64_STANDARD.encode(&Sha256::digest(contents)[..12]))
}

/// Whether the browser holds the version that has this tag. A proxy that compresses a reply may
/// have put a mark before the tag, or at the end within its quotes.
pub(super) fn is_held(asked: &HeaderMap, tag: &str) -> bool {
    let held = asked.get(header::IF_NONE_MATCH).and_then(|held| held.to_str().ok());
    held.is_some_and(|held| held.contains(tag.trim_start_matches("W/").trim_end_matches('"')))
}

pub(super) async fn serve(Path(path): Path<String>, asked: HeaderMap) -> Response {
    let Some((file, media_type)) = find(&path) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let tag = tag(file);
    let caching = [(header::ETAG, tag.as_str()), (header::CACHE_CONTROL, "no-cache")];
    if is_held(&asked, &tag) {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    (caching, [(header::CONTENT_TYPE, media_type)], file).into_response()
}

/// A file that the code names, to be written into a page.
pub(super) fn text(path: &str) -> &'static str {
    find(path).expect("the file is embedded").0
}

pub(super) fn data_url(media_type: &str, text: &str) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(text))
}

/// A module and all that it imports, as the entries of an import map.
///
/// A `data:` address has no folder to import from, so `./name.js` becomes `tempi/name.js`.
pub(super) fn modules(entry: &str) -> serde_json::Map<String, serde_json::Value> {
    const IMPORT: &str = " from \"./";
    let (mut found, mut wanted) = (serde_json::Map::new(), vec![entry.to_owned()]);
    while let Some(name) = wanted.pop() {
        found.entry(format!("tempi/{name}")).or_insert_with(|| {
            let source = text(&format!("js/{name}"));
            // Imports of types alone are comments, which end otherwise.
            let imports =
                source.lines().filter_map(|line| line.strip_suffix("\";")?.split_once(IMPORT));
            wanted.extend(imports.map(|(_, name)| name.to_owned()));
            data_url("text/javascript;charset=utf-8", &source.replace(IMPORT, " from \"tempi/"))
                .into()
        });
    }
    found
}
