//! Handles to the things that a model holds.

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            pub(crate) fn at(index: usize) -> Self {
                Self(u32::try_from(index).expect("a model holds under 2³² things of a kind"))
            }

            /// Its place in the model's list, which is the order of adding.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id!(
    /// A [`Node`](crate::Node) of a model.
    NodeId
);
id!(
    /// A [`Shape`](crate::Shape) of a model.
    ShapeId
);
id!(
    /// A [`Material`](crate::Material) of a model.
    MaterialId
);
id!(
    /// An [`Image`](crate::Image) of a model.
    ImageId
);

impl MaterialId {
    /// The default material, which every model starts with.
    pub const NEUTRAL: Self = Self(0);
}
