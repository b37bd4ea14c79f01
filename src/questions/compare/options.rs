//! The options of `compare`.

use crate::option_set::option_set;
use crate::scenario::loader::Loader;

option_set! {
    /// The options of [`compare`](crate::compare). Start from the default and change fields.
    #[derive(Clone)]
    pub struct CompareOptions {
        /// Compare each case only with this baseline case. Fewer comparisons give narrower intervals.
        pub baseline: Option<String> => flag("baseline", "CASE"),
        /// A measure to add to the table `comparison`, such as lie_rate or win.GROUP. The table's intervals
        /// are simultaneous, so each added measure widens all of them.
        pub measures: Vec<String> => flag("measure", "M"),
        /// The names that the runs go by in the tables, where those are not their folders' names.
        pub(crate) folders: Vec<String>,
    }
    with {
        /// Knows the Rust strategies of folders' scenarios, so that their settings can be resolved.
        pub loader: Loader,
    }
}
