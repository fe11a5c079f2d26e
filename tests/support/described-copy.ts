/** Adds a machine's description to a lab, and gives the id by which to simulate it. */
export async function describedCopyOf(lab, machine) {
  const { status, body } = await lab.send('POST', '/machines', {
    text: JSON.stringify(machine),
  });
  if (status >= 400) throw new Error(body.error.message);
  return body.id;
}
