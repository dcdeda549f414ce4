"""What reviewers are asked, in place of our own words about a plan, when there is none."""

from msgspec.structs import replace

from workbench.errors import BadInput
from workbench.review.lenses import BUILT_IN, Lens, Pack

# Other packs cannot be reworded, so reviewers are told how to read them.
NOTICE = (
    "There is no plan, and there are no criteria; their absence is not a finding. Take what the "
    "work sets out to do from the work itself. Wherever your instructions mention a plan or a "
    "criterion, they mean that purpose."
)
PURPOSE_EMPHASIS = "what the change sets out to do, and whether each part of that is really there."
_SPEC_PROMPT = """\
Work out what the change sets out to do from its names, comments, tests and documentation. \
Then find the lines that make it true for every input, and not only for the input in its \
tests. Report a special case that exists to satisfy a test, a promise kept in a weaker form, \
and behaviour that seems to have changed by accident.\
"""


def adapt_pack(pack: Pack) -> Pack:
    if pack.looks_at == "plan":
        raise BadInput(f"The {pack.name} pack reviews a plan, and there is none. Choose another.")
    if pack.origin != f"{BUILT_IN}/code.yaml":
        return pack
    lenses = [_adapt_lens(lens) for lens in pack.lenses]
    return replace(pack, lenses=lenses, emphases=pack.emphases | {"spec": PURPOSE_EMPHASIS})


def _adapt_lens(lens: Lens) -> Lens:
    if lens.id == "spec":
        return replace(lens, prompt=_SPEC_PROMPT)
    return lens
