type Write = { (message: string): void; (fields: object, message: string): void };

export type Log = { debug: Write; info: Write; warn: Write; error: Write };
