//! The pages for people.

use crate::host::Host;

pub(crate) fn router(_host: Host) -> axum::Router {
    axum::Router::new()
}
