// biome-ignore lint/suspicious/noEmptyInterface: each migration adds its tables here
export interface Tables {}
