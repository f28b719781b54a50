import { z } from "zod";

/**
 * A backup is gzipped JSON Lines: this header; then for each table a heading and its rows; then the end mark. A row is
 * an array of values in PostgreSQL's text form, which every version and both engines read back exactly.
 */
export const headerSchema = z.object({
  format: z.literal("throughline-backup"),
  version: z.literal(1),
  takenAt: z.string(),
  migrations: z.array(z.string()),
});

export const headingSchema = z.object({ table: z.string(), columns: z.array(z.string()) });

export const END_MARK = '{"end":true}';

export type Header = z.infer<typeof headerSchema>;

export type BackupSummary = { takenAt: string; rows: number };
