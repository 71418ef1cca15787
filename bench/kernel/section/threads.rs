//! Two threads against one.

use anyhow::Result;
use rayon::ThreadPoolBuilder;

use super::{Bench, build};
use crate::options::word;
use crate::report::{Field, Report};
use crate::timing::race;

pub fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    report.table("threads", "Lantern on two threads against one");
    let pool = ThreadPoolBuilder::new().num_threads(2).build()?;
    for (subject, _) in &bench.subjects {
        let mut compare = |work: &str,
                           mut one: &mut dyn FnMut() -> f64,
                           mut two: &mut (dyn FnMut() -> f64 + Send)| {
            let times = race(
                bench.fewer_runs(),
                &mut [Box::new(&mut one), Box::new(|| pool.install(&mut two))],
            );
            report.row(vec![
                Field::text("scene", &subject.name),
                Field::text("work", work),
                Field::number("one_ms", 1e3 * times[0]),
                Field::number("two_ms", 1e3 * times[1]),
                Field::ratio("ratio", times[0] / times[1]),
            ]);
        };
        for (kind, set) in &subject.sets {
            compare(&word(kind), &mut set.batch(&subject.scene), &mut set.batch(&subject.scene));
        }
        let build = || build::time(&subject.world);
        compare("build", &mut { build }, &mut { build });
    }
    Ok(())
}
