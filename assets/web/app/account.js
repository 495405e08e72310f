export function showAccount() {}
