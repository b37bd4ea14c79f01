//! Charts and the report, drawn from what a result folder holds.
