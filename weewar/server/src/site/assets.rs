//! The browser code, styles and art, embedded in the executable.

use std::collections::BTreeMap;

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use rust_embed::{Embed, EmbeddedFile};

#[derive(Embed)]
#[folder = "web/js"]
struct Scripts;

#[derive(Embed)]
#[folder = "web/css"]
struct Styles;

#[derive(Embed)]
#[folder = "web/art"]
struct Art;

/// A file and its media type.
fn find(path: &str) -> Option<(EmbeddedFile, &'static str)> {
    Some(match path.split_once('/')? {
        ("js", name) => (Scripts::get(name)?, "text/javascript; charset=utf-8"),
        ("css", name) => (Styles::get(name)?, "text/css; charset=utf-8"),
        ("art", name) => (Art::get(name)?, "image/svg+xml"),
        _ => return None,
    })
}

/// The entity tag of some contents, from their digest.
pub(super) fn tag(digest: &[u8]) -> String {
    format!("\"{}\"", BASE64_STANDARD.encode(&digest[..12]))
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
    let tag = tag(&file.metadata.sha256_hash());
    let caching = [(header::ETAG, tag.as_str()), (header::CACHE_CONTROL, "no-cache")];
    if is_held(&asked, &tag) {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    (caching, [(header::CONTENT_TYPE, media_type)], file.data).into_response()
}

/// A file that the code names, to be written into a page.
pub(super) fn text(path: &str) -> String {
    let (file, _) = find(path).expect("the file is embedded");
    String::from_utf8_lossy(&file.data).into_owned()
}

pub(super) fn data_url(media_type: &str, text: &str) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(text))
}

/// A module and all that it imports, as the entries of an import map.
///
/// A `data:` address has no folder to import from, so `./name.js` becomes `tempi/name.js`.
pub(super) fn modules(entry: &str) -> BTreeMap<String, String> {
    const IMPORT: &str = " from \"./";
    let (mut found, mut wanted) = (BTreeMap::new(), vec![entry.to_owned()]);
    while let Some(name) = wanted.pop() {
        found.entry(format!("tempi/{name}")).or_insert_with(|| {
            let source = text(&format!("js/{name}"));
            // Imports of types alone are comments, which end otherwise.
            let imports =
                source.lines().filter_map(|line| line.strip_suffix("\";")?.split_once(IMPORT));
            wanted.extend(imports.map(|(_, name)| name.to_owned()));
            data_url("text/javascript;charset=utf-8", &source.replace(IMPORT, " from \"tempi/"))
        });
    }
    found
}
