//! Which GPU a scheduler gave this process. Slurm says so only to CUDA and `ROCm`, so Vulkan would
//! take the first of the machine, which may be another job's.

use super::NoGpu;

/// Each variable that lists a process's GPUs, and the PCI vendor whose cards it counts.
const LISTS: [(&str, u32); 2] =
    [("CUDA_VISIBLE_DEVICES", 0x10de), ("ROCR_VISIBLE_DEVICES", 0x1002)];

/// A discrete GPU that Vulkan sees.
pub(super) struct Card {
    pub vendor: u32,
    pub pci_address: String,
}

/// The place among `cards` of the first that the environment lists, unless it lists none of their kind.
pub(super) fn assigned(
    cards: &[Card],
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<usize>, NoGpu> {
    for (name, vendor) in LISTS {
        let mut places: Vec<_> =
            (0..cards.len()).filter(|&place| cards[place].vendor == vendor).collect();
        let Some(list) = variable(name).filter(|_| !places.is_empty()) else { continue };
        // Slurm numbers the cards as the bus does.
        places.sort_by_key(|&place| &cards[place].pci_address);
        let first = list.split(',').next().unwrap_or_default().trim();
        let is_a_name = first.starts_with("GPU-") || first.starts_with("MIG-");
        let place = match (&places[..], first.parse::<usize>()) {
            // A job that is fenced in sees its own card alone, whatever its number.
            (&[only], number) if number.is_ok() || is_a_name => Some(only),
            (_, number) => number.ok().and_then(|number| places.get(number).copied()),
        };
        return place.map(Some).ok_or(NoGpu::NotAssigned(name, list));
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_listed_card_is_found_in_the_order_of_the_bus() {
        let card = |vendor, bus: &str| Card { vendor, pci_address: format!("0000:{bus}:00.0") };
        let cards =
            [card(0x10de, "c1"), card(0x1002, "01"), card(0x10de, "41"), card(0x10de, "81")];
        let with = |cards, wanted: &str, list: &str| {
            assigned(cards, |name| name.starts_with(wanted).then(|| list.to_owned())).ok()
        };
        assert_eq!(with(&cards, "CUDA", "0"), Some(Some(2)));
        assert_eq!(with(&cards, "CUDA", "2,1"), Some(Some(0)));
        assert_eq!(with(&cards, "ROCR", "0"), Some(Some(1)));
        assert_eq!(with(&cards, "neither", "0"), Some(None));
        assert_eq!(with(&cards[..1], "CUDA", "3"), Some(Some(0)));
        assert_eq!(with(&cards[..1], "CUDA", "GPU-5e1f"), Some(Some(0)));
        for list in ["", "-1", "NoDevFiles", "3", "GPU-5e1f"] {
            assert_eq!(with(&cards, "CUDA", list), None, "{list}");
        }
    }
}
