//! Scenarios: TOML or values as given, resolved into validated points.

pub(crate) mod catalogue;
mod checked;
pub(crate) mod declare;
pub(crate) mod definition;
mod design;
mod dotted_key;
mod factor;
mod field;
pub(crate) mod file;
pub(crate) mod fitness;
mod idle_keys;
pub(crate) mod inputs;
pub(crate) mod keys;
pub(crate) mod layout;
pub(crate) mod loader;
mod machine;
pub(crate) mod measure;
mod measuring;
pub(crate) mod memory;
pub(crate) mod method_version;
mod nash;
mod network;
pub(crate) mod outline;
mod overrides;
mod parameters;
mod percentage;
pub(crate) mod process;
mod range;
pub(crate) mod readable;
pub(crate) mod record;
pub(crate) mod resolve;
mod resolved;

mod rules_only;
mod sample;
mod seeds;
pub(crate) mod settings;
pub(crate) mod setup;
pub(crate) mod shape;
pub(crate) mod space;
mod spreadsheet;
mod survey;
mod table;
pub(crate) mod tree;
pub(crate) mod variation;

pub use checked::Scenario;
