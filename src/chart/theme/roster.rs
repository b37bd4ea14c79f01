//! The strategies and groups that charts show, and what they call each.

/// A strategy or a group.
pub(crate) struct Subject {
    /// The name as tables and options spell it.
    pub name: String,
    /// The name that charts show.
    pub label: String,
    pub is_hidden: bool,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Strategy,
    /// A strategy that is drawn as a part of the group with this number.
    Member(usize),
    /// A `--group`, which takes its members' place.
    Group,
    /// A group of the scenario. It may overlap others, and so has charts of its own.
    Measured,
}

impl Subject {
    pub fn new(name: &str, role: Role) -> Subject {
        Subject { name: name.into(), label: name.into(), is_hidden: false, role }
    }
}

/// The subjects, numbered by their place here. The strategies come first, in the manifest's order.
pub(crate) struct Roster(pub Vec<Subject>);

impl Roster {
    pub fn of_strategies<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Roster {
        Roster(names.into_iter().map(|name| Subject::new(name.as_ref(), Role::Strategy)).collect())
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|subject| subject.name.clone()).collect()
    }

    pub fn having(&self, role: Role) -> impl Iterator<Item = usize> + '_ {
        (0..self.0.len()).filter(move |subject| self.0[*subject].role == role)
    }

    pub fn has_groups(&self) -> bool {
        self.having(Role::Group).next().is_some()
    }

    /// A subject's group, or else itself.
    pub fn drawn_as(&self, subject: usize) -> usize {
        if let Role::Member(group) = self.0[subject].role { group } else { subject }
    }

    /// Whether a subject is drawn, alone or in its group.
    pub fn shows(&self, subject: usize) -> bool {
        !self.0[self.drawn_as(subject)].is_hidden
    }

    /// Whether a subject is drawn by itself, and not in a group.
    pub fn shows_alone(&self, subject: usize) -> bool {
        self.shows(subject) && self.drawn_as(subject) == subject
    }

    /// Drops the rows of hidden subjects, and merges the rows of each group that has several with `combine`.
    pub fn shown_rows<T: Copy>(&self, rows: &[(usize, T)], combine: impl Fn(&[T]) -> T) -> Vec<(usize, T)> {
        let mut shown: Vec<(usize, Vec<T>)> = Vec::new();
        for (strategy, row) in rows.iter().filter(|(strategy, _)| self.shows(*strategy)) {
            let subject = self.drawn_as(*strategy);
            match shown.iter_mut().filter(|_| subject != *strategy).find(|(own, _)| *own == subject) {
                Some((_, parts)) => parts.push(*row),
                None => shown.push((subject, vec![*row])),
            }
        }
        let one = |parts: Vec<T>| if let [only] = parts[..] { only } else { combine(&parts) };
        shown.into_iter().map(|(subject, parts)| (subject, one(parts))).collect()
    }

    /// Some subjects' labels, as in `angel, grim and wash`.
    pub fn listed(&self, subjects: impl IntoIterator<Item = usize>) -> String {
        const MOST_LISTED: usize = 6;
        let mut labels: Vec<String> = subjects.into_iter().map(|own| self.0[own].label.clone()).collect();
        if labels.len() > MOST_LISTED {
            let rest = labels.split_off(MOST_LISTED - 1);
            labels.push(format!("{} more", rest.len()));
        }
        crate::text::listed(labels, "and")
    }

    /// What a caption must say about groups and hidden strategies.
    pub fn note(&self) -> String {
        let group = |group: usize| {
            format!(" {} stands for {}.", self.0[group].label, self.listed(self.having(Role::Member(group))))
        };
        let groups: String = self.having(Role::Group).filter(|own| self.shows(*own)).map(group).collect();
        match self.0.iter().filter(|own| own.is_hidden && own.role != Role::Measured).count() {
            0 => groups,
            1 => format!("{groups} One strategy is hidden."),
            many => format!("{groups} {many} strategies are hidden."),
        }
    }
}

/// Adds up the rows of a group's members, column by column.
pub(crate) fn sums<const N: usize>(rows: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|column| rows.iter().map(|row| row[column]).sum())
}
