//! Bounces from `Hit::spawn`, which start as near to their surface as the format allows.

use std::hint::black_box;

use super::Bench;
use crate::rays::{Kind, RaySet};
use crate::report::{Field, Report};
use crate::timing::{race, seconds};

pub fn run(bench: &Bench, report: &mut Report) {
    report.table("spawn", "Bounces from Hit::spawn against those from an offset, in Mrays/s");
    for (subject, _) in &bench.subjects {
        let scene = &subject.scene;
        let camera = RaySet::camera(&subject.view);
        let offset = RaySet::new(Kind::Bounce, scene, &subject.view, subject.offset);
        let spawned = camera.bounce(scene, 1, |hit, _, direction| hit.spawn(direction));
        let contacts = camera.rays.iter().zip(scene.cast_batch(&camera.rays));
        let departures: Vec<_> =
            contacts.filter_map(|(ray, contact)| Some((ray, contact?))).collect();
        let spawn_all = || {
            for (&(ray, contact), next) in departures.iter().zip(&spawned.rays) {
                black_box(scene.hit(ray, contact).spawn(next.direction));
            }
        };
        let times = race(
            bench.options.runs,
            &mut [offset.batch(scene), spawned.batch(scene), Box::new(|| seconds(spawn_all))],
        );
        let arrivals = departures.iter().zip(scene.cast_batch(&spawned.rays));
        let self_hits = arrivals
            .filter(|((_, from), to)| {
                to.is_some_and(|to| (to.inst_id, to.prim_id) == (from.inst_id, from.prim_id))
            })
            .count();
        report.check(self_hits == 0, || {
            format!("{}: spawned rays hit their own triangle", subject.name)
        });
        report.row(vec![
            Field::text("scene", &subject.name),
            Field::number("offset", offset.rate(times[0])),
            Field::number("spawned", spawned.rate(times[1])),
            Field::ratio("ratio", times[0] / times[1]),
            Field::number("ns_to_spawn", 1e9 * times[2] / departures.len() as f64),
            Field::count("self_hits", self_hits),
        ]);
    }
}
