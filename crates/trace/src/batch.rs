//! Queries of many rays, on all threads.

use lantern_math::Number;
use rayon::prelude::*;

use crate::contact::Contact;
use crate::hit::Hit;
use crate::query::{Goal, Schedule};
use crate::ray::{CastsAt, Ray, Rays};
use crate::scene::Scene;

/// Batches run on the current rayon pool. They are fastest when rays that are neighbours in space
/// are neighbours in the slice, or in the rows of an image.
impl<N: Number> Scene<N> {
    /// [`Scene::cast`] for each ray.
    pub fn cast_batch<R: CastsAt<N>>(&self, rays: &[Ray<R>]) -> Vec<Option<Contact<R>>> {
        let mut contacts = vec![None; rays.len()];
        self.cast_batch_into(rays, &mut contacts);
        contacts
    }

    /// [`Scene::cast_batch`] into the caller's buffer.
    ///
    /// # Panics
    /// If the lengths differ.
    pub fn cast_batch_into<R: CastsAt<N>>(
        &self,
        rays: &[Ray<R>],
        contacts: &mut [Option<Contact<R>>],
    ) {
        self.search_batch(rays, contacts, Goal::Nearest, |found| found.map(Contact::convert));
    }

    /// [`Scene::cast_where`] for each ray. `accept` also gets the ray's index.
    pub fn cast_batch_where<R: CastsAt<N>>(
        &self,
        rays: &[Ray<R>],
        accept: impl Fn(usize, &Hit<'_, R>) -> bool + Sync,
    ) -> Vec<Option<Contact<R>>> {
        let mut contacts = self.cast_batch(rays);
        contacts.par_iter_mut().enumerate().with_min_len(1024).for_each(|(index, contact)| {
            let accepted =
                |nearest| self.first_accepted(&rays[index], nearest, |hit| accept(index, hit));
            *contact = contact.and_then(accepted).map(|hit| hit.contact());
        });
        contacts
    }

    /// [`Scene::occluded`] for each ray.
    pub fn occluded_batch<R: CastsAt<N>>(&self, rays: &[Ray<R>]) -> Vec<bool> {
        let mut occluded = vec![false; rays.len()];
        self.occluded_batch_into(rays, &mut occluded);
        occluded
    }

    /// [`Scene::occluded_batch`] into the caller's buffer.
    ///
    /// # Panics
    /// If the lengths differ.
    pub fn occluded_batch_into<R: CastsAt<N>>(&self, rays: &[Ray<R>], occluded: &mut [bool]) {
        self.search_batch(rays, occluded, Goal::Any, |found| found.is_some());
    }

    /// [`Scene::occluded_where`] for each ray. `accept` also gets the ray's index.
    pub fn occluded_batch_where<R: CastsAt<N>>(
        &self,
        rays: &[Ray<R>],
        accept: impl Fn(usize, &Hit<'_, R>) -> bool + Sync,
    ) -> Vec<bool> {
        self.cast_batch_where(rays, accept).iter().map(Option::is_some).collect()
    }

    /// [`Scene::crossings`] of each ray in turn, each with its ray's index.
    pub fn crossings_batch<R: CastsAt<N>>(&self, rays: &[Ray<R>]) -> Vec<(usize, Contact<R>)> {
        let schedule = Schedule::of(&Rays::new(rays));
        let task = |(task, rays)| {
            let first = task * schedule.task_len();
            let crossings = self.kernel.crossings_batch(&Rays::new(rays), schedule).into_iter();
            crossings.map(move |(ray, contact)| (first + ray as usize, contact.convert()))
        };
        rays.par_chunks(schedule.task_len()).enumerate().flat_map_iter(task).collect()
    }

    fn search_batch<R: CastsAt<N>, T: Send>(
        &self,
        rays: &[Ray<R>],
        answers: &mut [T],
        goal: Goal,
        answer: impl Fn(Option<Contact<f64>>) -> T + Sync,
    ) {
        assert_eq!(rays.len(), answers.len(), "a batch needs one answer for each ray");
        let schedule = Schedule::of(&Rays::new(rays));
        let task = |(rays, answers): (&[Ray<R>], &mut [T])| {
            self.kernel.search_batch(&Rays::new(rays), schedule, goal, &mut |indices, findings| {
                for (lane, &index) in indices.iter().enumerate() {
                    answers[index as usize] = answer(findings.get(lane));
                }
            });
        };
        let len = schedule.task_len();
        if rays.len() <= len {
            task((rays, answers));
        } else {
            rays.par_chunks(len).zip(answers.par_chunks_mut(len)).for_each(task);
        }
    }
}
