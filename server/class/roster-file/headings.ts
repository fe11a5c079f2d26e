// What learning systems and spreadsheets call a roster's columns. In each list, the better column comes first.

const HEADINGS = {
  name: `full name, student name, name, student, students, names, display name, sortable name,
    name last first, last name first name, last first, your name, your full name, nickname,
    what is your name, first and last name, learner, participant, vollständiger name, naam,
    nom complet, nombre completo, nome completo, 姓名, 氏名`,
  firstName: `first name, given name, given names, forename, forenames, first names, first,
    student first name, preferred first name, vorname, prénom, nombre, nome, voornaam`,
  lastName: `last name, surname, family name, last, student last name, nachname, nom de famille, nom,
    apellidos, apellido, cognome, sobrenome, achternaam`,
  studentId: `sis user id, student id, student number, student no, student id number, id number,
    org defined id, sis id, sid, matriculation number, registration number, roll number,
    roll no, matrikelnummer, id nummer, numéro d’identification, número de id, matricola,
    studentnummer, 学号, id, user id`,
  email: `email address, email, emails, student email, student email address, university email,
    school email, your email, your email address, mail, e-mail-adresse, adresse de courriel,
    adresse e-mail, courriel, dirección de correo, correo electrónico, correo, e-mailadres`,
  /** It stands in for an email address if it is one, and otherwise for a student ID. */
  login: `sis login id, login id, username, login, netid, anmeldename, benutzername`,
  role: `role, roles`,
};

export type Field = keyof typeof HEADINGS;

const headingKey = (heading: string) =>
  heading
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\s\p{M}\p{Pd}_.,:?*#()'’"/]/gu, '');

const keysOf = (headings: string) => headings.split(',').map(headingKey);
const KNOWN = new Set(Object.values(HEADINGS).flatMap(keysOf));
// Alone on a line of a plain list, it is somebody's name.
KNOWN.delete('sid');

export const isHeading = (cell: string) => KNOWN.has(headingKey(cell));

/** The places of the cells that could head this field's column, best first. */
export function columnsFor(field: Field, cells: string[]): number[] {
  const keys = cells.map(headingKey);
  return keysOf(HEADINGS[field]).flatMap((wanted) =>
    keys.flatMap((key, place) => (key === wanted ? place : [])),
  );
}
