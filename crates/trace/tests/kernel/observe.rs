//! What the kernel says about single rays with the default tuning, as `f64`.

use lantern_math::Number;
use lantern_trace::{CastsAt, Contact, Hit, Ray, Tuning};

use crate::formats::{Formats, convert, narrow_ray, typed};
use crate::oracle::Answer;
use crate::world::{Point, World};

#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub contact: Contact<f64>,
    pub position: Point,
    pub normal_geom: Point,
    pub normal_shade: Point,
    pub barycentric: [f64; 2],
    pub uv: [f64; 2],
}

impl Record {
    pub fn of<R: Number>(hit: &Hit<'_, R>) -> Self {
        Self {
            contact: convert(hit.contact()),
            position: hit.position().to_f64(),
            normal_geom: hit.normal_geom().to_f64(),
            normal_shade: hit.normal_shade().to_f64(),
            barycentric: hit.barycentric().map(R::to_f64),
            uv: hit.uv().map(R::to_f64),
        }
    }
}

/// The record of each ray's nearest hit.
pub fn records(formats: Formats, world: &World, rays: &[Ray<f64>]) -> Vec<Option<Record>> {
    fn cast<N: Number, R: CastsAt<N>>(world: &World, rays: &[Ray<f64>]) -> Vec<Option<Record>> {
        let scene = world.build::<N>(Tuning::default());
        rays.iter().map(|ray| scene.cast(&narrow_ray::<R>(ray)).as_ref().map(Record::of)).collect()
    }
    typed!(formats, cast(world, rays))
}

/// Answers for the other paths to equal, where the oracle has none.
pub fn answers(formats: Formats, world: &World, rays: &[Ray<f64>]) -> Vec<Answer> {
    fn ask<N: Number, R: CastsAt<N>>(world: &World, rays: &[Ray<f64>]) -> Vec<Answer> {
        let scene = world.build::<N>(Tuning::default());
        let answer = |ray: Ray<R>| {
            let mut hits = Vec::new();
            scene.cast_where(&ray, |hit| {
                hits.push((convert(hit.contact()), hit.t_exit().map(R::to_f64)));
                false
            });
            let crossings = scene.crossings(&ray).into_iter().map(convert).collect();
            Answer { hits, crossings, has_tie: false }
        };
        rays.iter().map(narrow_ray).map(answer).collect()
    }
    typed!(formats, ask(world, rays))
}
