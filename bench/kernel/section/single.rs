//! One ray a call.

use super::{Bench, label};
use crate::embree::{Call, Mode};
use crate::report::{Field, Report};
use crate::timing::{least, race};

pub fn run(bench: &Bench, report: &mut Report) {
    report.table("single", "One ray a call, in Mrays/s, against Embree's best robust tree");
    for (subject, rival) in &bench.subjects {
        let trees = rival.as_ref().map_or(&[][..], |rival| rival.trees(Mode::Robust));
        for (kind, set) in &subject.sets {
            let mut runners = vec![set.one_by_one(&subject.scene)];
            for tree in trees {
                runners.push(Box::new(|| tree.cast(&set.rays, set.query, Call::SINGLE, |_| ())));
            }
            let times = race(bench.fewer_runs(), &mut runners);
            let mut row = label(subject, *kind);
            row.push(Field::number("lantern", set.rate(times[0])));
            if rival.is_some() {
                let (_, robust) = least(&times[1..]);
                row.push(Field::number("robust", set.rate(robust)));
                row.push(Field::ratio("ratio", robust / times[0]));
            }
            report.row(row);
        }
    }
}
