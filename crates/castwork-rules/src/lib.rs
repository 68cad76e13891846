//! Battle rules as data: a rules-file loader and a battle driver.
#![forbid(unsafe_code)]
