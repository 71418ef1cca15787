//! The reference scene without and with mirrors.

use std::time::Instant;

use lantern_rt::render::reference::Reference;
use lantern_rt::render::{Difference, Picture, Rendered, Settings, render};
use serde::Serialize;

use crate::figure::{four_decimals, mean};
use crate::{Error, Report};

#[derive(Serialize)]
struct Figures {
    image: &'static str,
    mean_channel: f64,
    camera_rays: u64,
    reflection_rays: u64,
    shadow_rays: u64,
    milliseconds: f64,
}

#[derive(Serialize)]
struct Results<'a> {
    size: [u32; 2],
    baseline_digest: String,
    mirror_digest: String,
    mae: f64,
    /// JSON has `null` for the infinity of equal pictures.
    psnr: f64,
    images: &'a [Figures],
}

pub fn run(size: [u32; 2]) -> Result<Report, Error> {
    let mut report = Report::default();
    let (baseline, plain) = draw("baseline", Reference::BASELINE, size, &mut report)?;
    let (mirror, shiny) = draw("mirror", Reference::MIRROR, size, &mut report)?;
    let Difference { mae, psnr, .. } =
        Difference::between(&baseline, &mirror).expect("the pictures have one size");
    let [baseline_digest, mirror_digest] = [baseline, mirror].map(|picture| picture.digest());
    let images = [plain, shiny];
    report.wide_table("mirror", "Matt surfaces, and half mirrors with one bounce", &images)?;
    report.note(format_args!(
        "  baseline  {baseline_digest}\n  mirror    {mirror_digest}\n  MAE {mae:.2}, PSNR {psnr:.2} dB"
    ));
    let [mae, psnr] = [mae, psnr].map(four_decimals);
    let results = Results { size, baseline_digest, mirror_digest, mae, psnr, images: &images };
    report.json("mirror", &results)?;
    Ok(report)
}

fn draw(
    image: &'static str,
    variant: Reference,
    size: [u32; 2],
    report: &mut Report,
) -> Result<(Picture, Figures), Error> {
    let (model, settings) = variant.build()?;
    let start = Instant::now();
    let Rendered { picture, rays, .. } =
        render(&model, &Settings { size: Some(size), ..settings })?;
    let milliseconds = start.elapsed().as_micros() as f64 / 1e3;
    let bytes = picture.bytes();
    report.picture(image, &picture)?;
    report.add(format!("{image}.rgb"), bytes.into());
    let figures = Figures {
        image,
        mean_channel: mean(bytes.iter().copied().map(u64::from).sum(), bytes.len() as u64),
        camera_rays: rays.camera,
        reflection_rays: rays.reflection,
        shadow_rays: rays.shadow,
        milliseconds,
    };
    Ok((picture, figures))
}
