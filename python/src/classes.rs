//! Calling Python agents from the engine. `host/calls.py` makes the same calls where the engine is in another process.

use std::hint::select_unpredictable;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use pyo3::{ffi, intern};
use rockbluff::{Attack, Cues, HostedClasses, HostedPoints, Item, Name, Raised, Report};

type Object<'py> = Bound<'py, PyAny>;

/// The foes' names that are kept as Python's strings, which then keep their hashes too.
const NAMES_KEPT: usize = 1 << 15;

#[cfg(unix)]
unsafe extern "C" {
    /// Calls a method without making a bound method or a tuple. Every supported Python has it, though PyO3 declares it
    /// only from 3.12 on, when it joined the stable ABI.
    fn PyObject_VectorcallMethod(
        name: *mut ffi::PyObject,
        arguments: *const *mut ffi::PyObject,
        count: usize,
        keywords: *mut ffi::PyObject,
    ) -> *mut ffi::PyObject;
}

/// What `Seat` of `host/agents.py` holds.
struct Seated<'py> {
    agent: Object<'py>,
    members: Object<'py>,
    namespace: Object<'py>,
    is_ucc2010: bool,
    /// The keyword arguments of `Attack` and of `Defend` by the cues' number, if they take any.
    cues: [Vec<Bound<'py, PyDict>>; 2],
    takes_change: bool,
    fights_left: f64,
    points: Object<'py>,
    children: Object<'py>,
}

impl<'py> Seated<'py> {
    fn of(seat: &Object<'py>) -> PyResult<Self> {
        let (py, keywords) = (seat.py(), seat.getattr(intern!(seat.py(), "keywords"))?);
        let (cues, takes_change) = match keywords.is_none() {
            true => Default::default(),
            false => (
                [
                    keywords.getattr(intern!(py, "attack"))?.extract()?,
                    keywords.getattr(intern!(py, "defend"))?.extract()?,
                ],
                keywords.getattr(intern!(py, "takes_change"))?.extract()?,
            ),
        };
        Ok(Seated {
            agent: seat.getattr(intern!(py, "agent"))?,
            members: seat.getattr(intern!(py, "members"))?,
            namespace: seat.getattr(intern!(py, "namespace"))?,
            is_ucc2010: seat.getattr(intern!(py, "is_ucc2010"))?.extract()?,
            cues,
            takes_change,
            fights_left: seat.getattr(intern!(py, "fights_left"))?.extract()?,
            points: seat.getattr(intern!(py, "points"))?,
            children: seat.getattr(intern!(py, "children"))?,
        })
    }

    #[inline(always)]
    fn keywords(&self, role: usize, cues: Cues) -> Option<&Bound<'py, PyDict>> {
        self.cues[role].get(
            usize::from(!cues.foe_is_good) + 2 * usize::from(!cues.is_good) + 4 * usize::from(cues.warned),
        )
    }

    #[inline(always)]
    fn call<const N: usize>(
        &self,
        method: &Bound<'py, PyString>,
        arguments: [&Object<'py>; N],
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let py = self.agent.py();
        #[cfg(unix)]
        if keywords.is_none() {
            let mut all = [self.agent.as_ptr(); 8];
            all[1..=N].copy_from_slice(&arguments.map(Bound::as_ptr));
            // SAFETY: this thread is attached, and the first N + 1 pointers are to living objects. The function returns a new
            // reference, or null with an exception set.
            return unsafe {
                Bound::from_owned_ptr_or_err(
                    py,
                    PyObject_VectorcallMethod(method.as_ptr(), all.as_ptr(), N + 1, std::ptr::null_mut()),
                )
            };
        }
        self.agent.call_method(method, PyTuple::new(py, arguments)?, keywords)
    }

    /// Sets the `members`, whose names must be interned.
    #[inline(always)]
    fn set<const N: usize>(&self, members: [(&Bound<'py, PyString>, &Object<'py>); N]) -> PyResult<()> {
        let owner = self.members.as_ptr();
        for (name, value) in members {
            // SAFETY: this thread is attached, and all three objects live. The slot is null or a `setattrofunc`,
            // which `PyObject_SetAttr` calls in the same way once it has interned the name.
            let status = unsafe {
                let slot = ffi::PyType_GetSlot(ffi::Py_TYPE(owner), ffi::Py_tp_setattro);
                let set: Option<ffi::setattrofunc> = std::mem::transmute(slot);
                set.unwrap_or(ffi::PyObject_SetAttr)(owner, name.as_ptr(), value.as_ptr())
            };
            if status != 0 {
                return Err(PyErr::fetch(value.py()));
            }
        }
        Ok(())
    }
}

pub struct PythonClasses<'py> {
    /// The package of the host's modules.
    host: Object<'py>,
    /// By kind, what creates its agents.
    strategies: Vec<Object<'py>>,
    seats: Vec<Option<Seated<'py>>>,
    abandoned: Vec<Option<Seated<'py>>>,
    /// The namespace that was activated last.
    active: Object<'py>,
    /// The three items as the classic dialect has them, and as `ucc2010` does.
    items: [[Object<'py>; 3]; 2],
    /// Foes' numbers, each with its name in one dialect.
    names: Vec<(u64, Object<'py>)>,
    /// False and True.
    flags: [Object<'py>; 2],
    pub raised: Option<PyErr>,
}

fn object<'py>(py: Python<'py>, value: impl IntoPyObject<'py>) -> PyResult<Object<'py>> {
    pyo3::IntoPyObjectExt::into_bound_py_any(value, py)
}

impl<'py> PythonClasses<'py> {
    pub fn new(host: Object<'py>, strategies: Vec<Object<'py>>) -> PyResult<Self> {
        let py = host.py();
        let items = [
            host.getattr("answers")?.getattr("ITEMS")?.extract()?,
            [object(py, 0)?, object(py, 1)?, object(py, 2)?],
        ];
        let flags = [object(py, false)?, object(py, true)?];
        let (seats, abandoned, names, raised) = Default::default();
        Ok(PythonClasses {
            host,
            strategies,
            seats,
            abandoned,
            active: py.None().into_bound(py),
            items,
            names,
            flags,
            raised,
        })
    }

    /// Does some `work`, and keeps its exception.
    #[inline(always)]
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> PyResult<T>) -> Result<T, Raised> {
        work(self).map_err(|error| {
            self.raised = Some(error);
            Raised
        })
    }

    #[inline(always)]
    fn seat(&self, slot: u32) -> &Seated<'py> {
        self.seats[slot as usize].as_ref().expect("only living agents are called")
    }

    #[inline(always)]
    fn activate(&mut self, slot: u32) -> PyResult<()> {
        let namespace = &self.seat(slot).namespace;
        if !namespace.is(&self.active) {
            self.active = namespace.call_method0(intern!(namespace.py(), "activate"))?;
        }
        Ok(())
    }

    /// Readies the agent in `slot` for a call, and returns it with its `foe`, as its dialect names one.
    #[inline(always)]
    fn brief(&mut self, slot: u32, foe: Name) -> PyResult<(&Self, &Seated<'py>, &Object<'py>)> {
        self.activate(slot)?;
        let (py, is_ucc2010) = (self.host.py(), self.seat(slot).is_ucc2010);
        let place = (2 * foe.number() as usize + usize::from(is_ucc2010)) % NAMES_KEPT;
        if self.names.get(place).is_none_or(|(number, _)| *number != foe.number()) {
            self.keep_name(place, foe, is_ucc2010)?;
        }
        let seat = self.seat(slot);
        if !is_ucc2010 {
            seat.set([(intern!(py, "points"), &seat.points), (intern!(py, "children"), &seat.children)])?;
        }
        Ok((self, seat, &self.names[place].1))
    }

    fn keep_name(&mut self, place: usize, name: Name, is_ucc2010: bool) -> PyResult<()> {
        let py = self.host.py();
        self.names.resize_with(self.names.len().max(place + 1), || (u64::MAX, py.None().into_bound(py)));
        self.names[place] = (
            name.number(),
            if is_ucc2010 { object(py, name.number()) } else { object(py, name.to_string()) }?,
        );
        Ok(())
    }

    /// The item that `answer` is, if it is the very object that stands for one. Nearly every answer is.
    #[inline(always)]
    fn known_item(&self, answer: *mut ffi::PyObject, is_ucc2010: bool) -> Option<Item> {
        // A bot's items are often random, so this has no branch on which it is.
        let [rock, paper, scissors] =
            self.items[usize::from(is_ucc2010)].each_ref().map(|item| item.as_ptr() == answer);
        let item =
            select_unpredictable(rock, Item::Rock, select_unpredictable(paper, Item::Paper, Item::Scissors));
        (rock | paper | scissors).then_some(item)
    }

    /// Has a function of `host/answers.py` read an answer.
    fn read(
        &self,
        function: &Bound<'py, PyString>,
        answer: Object<'py>,
        is_ucc2010: bool,
    ) -> PyResult<Object<'py>> {
        self.host.getattr(intern!(answer.py(), "answers"))?.call_method1(function, (answer, is_ucc2010))
    }

    fn call_attack(&mut self, slot: u32, foe: Name, cues: Cues) -> PyResult<Attack> {
        let (py, (own, seat, foe)) = (self.host.py(), self.brief(slot, foe)?);
        let answer = seat.call(intern!(py, "Attack"), [foe], seat.keywords(0, cues))?;
        if let Ok(pair) = answer.cast_exact::<PyTuple>()
            && pair.len() == 2
            && let Some(item) = own.known_item(pair.get_borrowed_item(0)?.as_ptr(), seat.is_ucc2010)
            && let Some(promise) = own.known_item(pair.get_borrowed_item(1)?.as_ptr(), seat.is_ucc2010)
        {
            return Ok(Attack { item, promise });
        }
        let (item, promise): (usize, usize) =
            own.read(intern!(py, "read_attack"), answer, seat.is_ucc2010)?.extract()?;
        Ok(Attack { item: Item::ALL[item], promise: Item::ALL[promise] })
    }

    fn call_defend(&mut self, slot: u32, foe: Name, promise: Item, cues: Cues) -> PyResult<Item> {
        let (py, (own, seat, foe)) = (self.host.py(), self.brief(slot, foe)?);
        let promise = &own.items[usize::from(seat.is_ucc2010)][promise as usize];
        let answer = seat.call(intern!(py, "Defend"), [foe, promise], seat.keywords(1, cues))?;
        match own.known_item(answer.as_ptr(), seat.is_ucc2010) {
            Some(item) => Ok(item),
            None => Ok(Item::ALL
                [own.read(intern!(py, "read_defence"), answer, seat.is_ucc2010)?.extract::<usize>()?]),
        }
    }

    fn call_results(&mut self, slot: u32, report: &Report, points: HostedPoints) -> PyResult<()> {
        let py = self.host.py();
        let number = |place: usize| match points {
            HostedPoints::Whole(both) => object(py, both[place]),
            HostedPoints::Decimal(both) => object(py, both[place]),
        };
        let seat = self.seats[slot as usize].as_mut().expect("only living agents are called");
        seat.points = number(1)?;
        if report.spawned {
            seat.children = seat.children.add(1)?;
        }
        seat.fights_left -= 1.0;
        let (classes, seat, foe) = self.brief(slot, report.foe)?;
        let change =
            || pyo3::types::IntoPyDict::into_py_dict([(intern!(py, "point_change"), number(0)?)], py);
        let (keywords, attacked) =
            (seat.takes_change.then(change).transpose()?, &classes.flags[usize::from(report.attacked)]);
        let (method, items) = (intern!(py, "Results"), &classes.items[usize::from(seat.is_ucc2010)]);
        let [own, other, promise] =
            [report.own_item, report.foe_item, report.promise].map(|item| item as usize);
        if !seat.is_ucc2010 {
            let arguments = [foe, attacked, &items[own], &items[other], &items[promise]];
            return seat.call(method, arguments, keywords.as_ref()).map(drop);
        }
        seat.set([(intern!(py, "_settled_points"), &seat.points)])?;
        if seat.fights_left < 0.0 {
            seat.set([(intern!(py, "_is_too_old"), &classes.flags[1])])?;
        }
        let [attack, defence] = if report.attacked { [own, other] } else { [other, own] };
        // The dialect's `Attacker` is 0, `Defender` 1 and `Tie` 2.
        let winner = &items[(attack + 5 - defence) % 3];
        let arguments =
            [foe, attacked, winner, &items[attack], &items[defence], &items[promise], &number(0)?];
        seat.call(method, arguments, keywords.as_ref()).map(drop)
    }
}

impl HostedClasses for PythonClasses<'_> {
    fn create(&mut self, slot: u32, kind: usize, name: Name, points: i64) -> Result<(), Raised> {
        self.seats.resize_with(self.seats.len().max(slot as usize + 1), || None);
        self.attempt(|own| {
            let (py, strategy) = (own.host.py(), &own.strategies[kind]);
            let namespace = strategy.getattr(intern!(py, "namespace"))?;
            if !namespace.is(&own.active) {
                own.active = namespace.call_method0(intern!(py, "activate"))?;
            }
            let seat = strategy.call_method1(intern!(py, "create"), (name.number(), points))?;
            own.seats[slot as usize] = Some(Seated::of(&seat)?);
            Ok(())
        })
    }

    fn attack(&mut self, slot: u32, foe: Name, cues: Cues) -> Result<Attack, Raised> {
        self.attempt(|own| own.call_attack(slot, foe, cues))
    }

    fn defend(&mut self, slot: u32, foe: Name, promise: Item, cues: Cues) -> Result<Item, Raised> {
        self.attempt(|own| own.call_defend(slot, foe, promise, cues))
    }

    fn results(&mut self, slot: u32, report: &Report, points: HostedPoints) -> Result<(), Raised> {
        self.attempt(|own| own.call_results(slot, report, points))
    }

    fn delete(&mut self, slot: u32) -> Result<(), Raised> {
        self.attempt(|own| own.activate(slot).map(|()| own.seats[slot as usize] = None))
    }

    fn abandon(&mut self, slot: u32) {
        self.abandoned.push(self.seats[slot as usize].take());
    }

    fn take_fault(&mut self) -> String {
        let error = self.raised.take().expect("a call has raised").into_value(self.host.py());
        let line = self
            .host
            .getattr("faults")
            .and_then(|faults| faults.call_method1("as_line", (error,))?.extract());
        line.unwrap_or_else(|error| serde_json::json!(["exception", error.to_string()]).to_string())
    }
}

/// Plays the tournament of an `order` in a Python host, which has these `descriptors` of its mailbox, input and output.
#[pyfunction]
pub fn lead<'py>(
    order: &str,
    host: Object<'py>,
    strategies: Vec<Object<'py>>,
    descriptors: [i32; 3],
) -> PyResult<()> {
    let classes = &mut PythonClasses::new(host, strategies)?;
    #[cfg(unix)]
    {
        // SAFETY: the host keeps all three open for as long as it lives.
        let descriptors = descriptors.map(|number| unsafe { std::os::fd::BorrowedFd::borrow_raw(number) });
        rockbluff::lead_tournament(order, descriptors, classes)?;
    }
    Ok(())
}
