//! The routes by which the page changes the settings. Each starts a bake.

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::binary_response::BinaryResponse;
use super::config::{BakeConfig, Change, OnConflict};
use super::session::Session;

/// Replaces the whole config.
pub(super) fn replace(session: &Session, config: Value) -> Result<BinaryResponse> {
    let config = BakeConfig::from_page(config)?.checked()?;
    let ((), version) = session.configure(|profiles, _| {
        profiles.set(config);
        Ok(())
    })?;
    BinaryResponse::new(&version)
}

#[derive(Deserialize)]
pub(super) struct EditRequest {
    from: Value,
    to: Value,
    /// The one to change, which is chosen for it.
    profile: Option<String>,
    #[serde(default)]
    on_conflict: OnConflict,
}

/// Changes what differs between two configs. It answers with the config before and after, which
/// the other way round are the edit that undoes it.
pub(super) fn edit(session: &Session, request: EditRequest) -> Result<BinaryResponse> {
    let (from, to) = (BakeConfig::from_page(request.from)?, BakeConfig::from_page(request.to)?);
    let change = Change { from: &from, to: &to, on_conflict: request.on_conflict };
    let ([before, after], version) = session.configure(|profiles, in_file| {
        request.profile.map_or(Ok(()), |name| profiles.choose(&name))?;
        let before = profiles.config().to_page()?;
        profiles.edit(&change, in_file)?;
        Ok([before, profiles.config().to_page()?])
    })?;
    BinaryResponse::new(&json!({ "version": version, "before": before, "after": after }))
}

#[derive(Deserialize)]
pub(super) struct ProfileRequest {
    name: String,
}

pub(super) fn choose_profile(
    session: &Session,
    request: &ProfileRequest,
) -> Result<BinaryResponse> {
    let ((), version) = session.configure(|profiles, _| profiles.choose(&request.name))?;
    BinaryResponse::new(&version)
}
