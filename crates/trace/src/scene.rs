//! Scenes, and queries of one ray.

use std::marker::PhantomData;

use lantern_math::Number;

use crate::contact::Contact;
use crate::hit::Hit;
use crate::query::{Goal, Kernel};
use crate::ray::{CastsAt, Ray};

/// Geometry in format `N`, ready for rays. It can be shared between threads.
///
/// Each query has a batch form that gives equal results sooner.
pub struct Scene<N> {
    pub(crate) kernel: Kernel,
    format: PhantomData<N>,
}

impl<N: Number> Scene<N> {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self { kernel, format: PhantomData }
    }

    /// The nearest hit. On a true tie a front face wins, then the lowest instance, then the lowest
    /// primitive.
    #[inline]
    pub fn cast<R: CastsAt<N>>(&self, ray: &Ray<R>) -> Option<Hit<'_, R>> {
        let contact = self.kernel.search(&ray.widen(), Goal::Nearest)?;
        Some(self.hit(ray, contact.convert()))
    }

    /// The nearest hit that `accept` agrees to. It is asked about each hit once, nearest first,
    /// until it does, and never about anything that the ray misses.
    pub fn cast_where<R: CastsAt<N>>(
        &self,
        ray: &Ray<R>,
        accept: impl FnMut(&Hit<'_, R>) -> bool,
    ) -> Option<Hit<'_, R>> {
        self.first_accepted(ray, self.cast(ray)?.contact(), accept)
    }

    /// Whether [`Scene::cast`] would hit.
    #[inline]
    pub fn occluded<R: CastsAt<N>>(&self, ray: &Ray<R>) -> bool {
        self.kernel.search(&ray.widen(), Goal::Any).is_some()
    }

    /// Whether [`Scene::cast_where`] would hit.
    pub fn occluded_where<R: CastsAt<N>>(
        &self,
        ray: &Ray<R>,
        accept: impl FnMut(&Hit<'_, R>) -> bool,
    ) -> bool {
        self.cast_where(ray, accept).is_some()
    }

    /// Every crossing of a surface once, nearest first. Along a whole line a closed mesh's entries
    /// and exits balance, and a mere touch may be left out.
    pub fn crossings<R: CastsAt<N>>(&self, ray: &Ray<R>) -> Vec<Contact<R>> {
        self.kernel.crossings(&ray.widen()).into_iter().map(Contact::convert).collect()
    }

    /// [`Hit::t_exit`] for each of a ray's contacts, such as its crossings. It searches each
    /// instance once, however many contacts there are.
    pub fn exits<R: CastsAt<N>>(&self, ray: &Ray<R>, contacts: &[Contact<R>]) -> Vec<Option<R>> {
        let contacts: Vec<_> = contacts.iter().map(|contact| contact.convert()).collect();
        let exits = self.kernel.exits(&ray.widen(), &contacts).into_iter();
        exits.map(|exit| exit.map(R::from_f64)).collect()
    }

    /// The whole record of a contact that this scene gave for this ray.
    ///
    /// # Panics
    /// The record's methods panic if the contact's ids are not of this scene.
    #[inline]
    pub fn hit<R: CastsAt<N>>(&self, ray: &Ray<R>, contact: Contact<R>) -> Hit<'_, R> {
        Hit::new(&self.kernel, ray, contact)
    }

    /// The bytes of the trees and the instances. Meshes are shared with the caller and not counted.
    pub fn memory_bytes(&self) -> usize {
        self.kernel.bytes()
    }

    pub(crate) fn first_accepted<R: CastsAt<N>>(
        &self,
        ray: &Ray<R>,
        nearest: Contact<R>,
        mut accept: impl FnMut(&Hit<'_, R>) -> bool,
    ) -> Option<Hit<'_, R>> {
        let nearest = self.hit(ray, nearest);
        if accept(&nearest) {
            return Some(nearest);
        }
        let others = self.kernel.all_hits(&ray.widen()).into_iter().skip(1);
        others.map(|contact| self.hit(ray, contact.convert())).find(|hit| accept(hit))
    }
}
