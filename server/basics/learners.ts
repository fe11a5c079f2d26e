// The learners who are not students. Every stored row belongs to one of these, or to a student's id.

/** The one learner of a lab that is not a class. */
export const SOLO = 'solo';
export const INSTRUCTOR = 'instructor';

export const isStudent = (learner: string) => learner !== SOLO && learner !== INSTRUCTOR;
