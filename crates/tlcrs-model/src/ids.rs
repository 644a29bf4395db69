//! Typed indices into the tables of a model, and of the program that it is made from.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The position in its table.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// An entry of [`Model::defs`](crate::Model::defs).
    DefId,
    /// An entry of [`Model::locals`](crate::Model::locals).
    LocalId,
    /// An entry of [`Model::variables`](crate::Model::variables).
    VarId,
    /// An entry of [`Model::mapped`](crate::Model::mapped).
    MappedId,
    /// One instantiation of a module. Each copy of a nested INSTANCE has its own.
    InstanceId,
}

ids! {
    /// An entry of `Program::ops`.
    OpId,
    /// An entry of `Program::binders`.
    BinderId,
    /// An entry of `Program::imports`.
    ImportId,
    /// An entry of `Program::modules`.
    ModuleId,
}
