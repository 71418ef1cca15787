//! Each kind of ray on each scene, as a batch.

use super::{Bench, label};
use crate::options::word;
use crate::rays::hit_share;
use crate::report::{Field, Report};
use crate::timing::{least, race};

/// Embree rounds, so it is wrong about a few rays that pass near an edge.
const MOST_DIFFERING: f64 = 0.002;

pub fn run(bench: &Bench, report: &mut Report) {
    report.table("cells", "Batches, in Mrays/s");
    let (mut rates, mut ratios, mut names) = (Vec::new(), Vec::new(), Vec::new());
    for (subject, rival) in &bench.subjects {
        for (kind, set) in &subject.sets {
            let name = format!("{} {}", subject.name, word(kind));
            let mut row = label(subject, *kind);
            row.push(Field::count("count", set.rays.len()));
            row.push(Field::share("hit", hit_share(&set.distances(&subject.scene))));
            if let Some(rival) = rival {
                let outcome = rival.contest(&subject.scene, set, subject.offset, bench.options);
                report.check(outcome.differing <= MOST_DIFFERING, || {
                    format!(
                        "{name}: {:.2}% of the answers differ from Embree's",
                        100.0 * outcome.differing
                    )
                });
                ratios.push(outcome.ratio());
                row.extend(outcome.fields());
            } else {
                let rate = set.rate(race(bench.options.runs, &mut [set.batch(&subject.scene)])[0]);
                rates.push(rate);
                row.push(Field::number("lantern", rate));
            }
            names.push(name);
            report.row(row);
        }
    }
    if bench.embree.is_none() {
        return println!("  geometric mean {:.2}", geometric_mean(&rates));
    }
    let (mean, (at, worst)) = (geometric_mean(&ratios), least(&ratios));
    println!("  geometric mean {mean:.2}×, worst {worst:.2}× ({})", names[at]);
    report.set("kernel_geomean", mean);
    report.set("kernel_worst", worst);
}

fn geometric_mean(values: &[f64]) -> f64 {
    libm::pow(values.iter().product(), 1.0 / values.len() as f64)
}
