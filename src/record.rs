//! Results as named data. A call's JavaScript object, its file and its TypeScript type all come from the one
//! struct that [`record!`] declares.

/// Each field's name, as the API spells it, with its value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record(pub Vec<(String, Datum)>);

#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Number(f64),
    /// A verdict of yes or no.
    Flag(bool),
    /// A verdict in one word.
    Word(&'static str),
    /// A number for each site.
    Sites(Vec<f64>),
    /// Numbers along anything else: iterations, pairs, the points of a curve.
    Numbers(Vec<f64>),
    SiteNumbers(Vec<u32>),
    Texts(Vec<String>),
    Record(Record),
    /// Left out of the result.
    Absent,
}

impl Record {
    pub fn get(&self, name: &str) -> Option<&Datum> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, datum)| datum)
    }
}

/// A field of a record, for its declaration.
pub struct Declared {
    pub name: String,
    pub help: String,
    pub typescript: String,
    pub is_optional: bool,
}

/// A type that can stand in a record.
pub trait Recorded {
    const IS_OPTIONAL: bool = false;

    fn typescript() -> String;

    fn into_datum(self) -> Datum;
}

/// A struct declared by [`record!`].
pub trait IntoRecord {
    fn fields() -> Vec<Declared>;

    fn into_record(self) -> Record;
}

/// A number for each site.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sites(pub Vec<f64>);

macro_rules! recorded {
    ($($type:ty as $typescript:literal: $convert:expr;)+) => {$(
        impl Recorded for $type {
            fn typescript() -> String {
                $typescript.into()
            }

            fn into_datum(self) -> Datum {
                $convert(self)
            }
        }
    )+};
}

recorded! {
    f64 as "number": Datum::Number;
    usize as "number": |count| Datum::Number(count as f64);
    bool as "boolean": Datum::Flag;
    Sites as "Float64Array": |Sites(values)| Datum::Sites(values);
    Vec<f64> as "Float64Array": Datum::Numbers;
    Vec<u32> as "Uint32Array": Datum::SiteNumbers;
    Vec<String> as "string[]": Datum::Texts;
}

impl<T: Recorded> Recorded for Option<T> {
    const IS_OPTIONAL: bool = true;

    fn typescript() -> String {
        T::typescript()
    }

    fn into_datum(self) -> Datum {
        self.map_or(Datum::Absent, T::into_datum)
    }
}

/// An enum whose variants have public names, declared by [`words!`].
pub trait Word: Copy + PartialEq + 'static {
    const ALL: &[Self];

    /// As the API and links spell it.
    fn name(self) -> &'static str;

    /// As a reader sees it.
    fn label(self) -> &'static str;
}

/// The TypeScript union of some words.
pub fn union(names: &[&str]) -> String {
    format!("\"{}\"", names.join("\" | \""))
}

/// The TypeScript type of an object with these fields.
pub fn object_type(fields: &[Declared]) -> String {
    let mut text = String::from("{\n");
    for Declared { name, help, typescript, is_optional } in fields {
        if !help.is_empty() {
            text += &format!("  /** {} */\n", help.trim());
        }
        text += &format!("  {name}{}: {typescript};\n", if *is_optional { "?" } else { "" });
    }
    text + "}"
}

/// `free_energy` as `freeEnergy`.
pub fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut spelt = String::from(words.next().unwrap_or_default());
    for word in words {
        spelt += &word[..1].to_ascii_uppercase();
        spelt += &word[1..];
    }
    spelt
}

/// Declares a plain struct that is also a [`Record`]. Each field's comment goes into its TypeScript type.
macro_rules! record {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[doc = $help:literal])* pub $field:ident: $type:ty,)+
        }
    ) => {
        $(#[$attribute])*
        pub struct $name {
            $($(#[doc = $help])* pub $field: $type,)+
        }

        impl $crate::record::IntoRecord for $name {
            fn fields() -> Vec<$crate::record::Declared> {
                vec![$($crate::record::Declared {
                    name: $crate::record::camel_case(stringify!($field)),
                    help: concat!($($help),*).into(),
                    typescript: <$type as $crate::record::Recorded>::typescript(),
                    is_optional: <$type as $crate::record::Recorded>::IS_OPTIONAL,
                }),+]
            }

            fn into_record(self) -> $crate::record::Record {
                $crate::record::Record(vec![$(
                    ($crate::record::camel_case(stringify!($field)), $crate::record::Recorded::into_datum(self.$field))
                ),+])
            }
        }

        impl $crate::record::Recorded for $name {
            fn typescript() -> String {
                $crate::record::object_type(&<Self as $crate::record::IntoRecord>::fields())
            }

            fn into_datum(self) -> $crate::record::Datum {
                $crate::record::Datum::Record($crate::record::IntoRecord::into_record(self))
            }
        }
    };
}
pub(crate) use record;

/// Declares an enum of [`Word`]s, as `Variant = "name"` or `Variant = "name" as "label"`.
macro_rules! words {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident {
            $($(#[$own:meta])* $variant:ident = $word:literal $(as $label:literal)?,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$own])* $variant,)+
        }

        impl $crate::record::Word for $name {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }

            fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => [$($label,)? $word][0],)+
                }
            }
        }

        impl $crate::record::Recorded for $name {
            fn typescript() -> String {
                $crate::record::union(&[$($word),+])
            }

            fn into_datum(self) -> $crate::record::Datum {
                $crate::record::Datum::Word($crate::record::Word::name(self))
            }
        }
    };
}
pub(crate) use words;
