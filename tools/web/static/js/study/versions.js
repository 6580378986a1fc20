// The buttons that lead from a game's notes to its original, and back.

import { byId, element } from "../common/dom.js";
import { when } from "../common/words.js";

let listed = null;

/** `onOriginal` gets the origin to open without notes, and `onNotes` the id of a study. */
export function showVersions(study, { onOriginal, onNotes }) {
  const { id, has_original, other_notes } = study.view;
  const origin = Object.keys(study.origin).length ? study.origin : has_original && { source: id };
  const offersOriginal = Boolean(origin) && study.isEdited;
  const notes = origin ? other_notes : [];
  const listing = JSON.stringify([id, origin, offersOriginal, notes]);
  if (listing === listed) return;
  listed = listing;

  const button = (label, onclick) => element("button", { onclick }, label);
  const named = ({ title, changed }) => (notes.length === 1 && !offersOriginal ? "Your notes" : `Notes: ${title || when(changed)}`);
  byId("versions").replaceChildren(
    ...(offersOriginal ? [button("Original", () => onOriginal(origin))] : []),
    ...notes.map((each) => button(named(each), () => onNotes(each.id))),
  );
}
