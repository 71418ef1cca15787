//! Why an experiment cannot be run or saved.

use lantern_rt::{io, model, render, trace};

/// Why an experiment cannot be run or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum Error {
    #[error("the width and the height must be from 1 to {most}")]
    Size { most: u32 },
    #[error(transparent)]
    Trace(#[from] trace::Error),
    #[error(transparent)]
    Model(#[from] model::Error),
    #[error(transparent)]
    Render(#[from] render::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}
