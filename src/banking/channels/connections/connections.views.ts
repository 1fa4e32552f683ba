import { ApiProperty } from '@nestjs/swagger';
import { NULLABLE_TEXT, NULLABLE_TIME } from '../../../platform/http/operation.js';

export const MAX_UNREADABLE_SHOWN = 500;

class UnreadableFileView {
  @ApiProperty() name!: string;
  @ApiProperty() error!: string;
}

export class ConnectionView {
  @ApiProperty() name!: string;

  @ApiProperty({ ...NULLABLE_TIME, description: 'When the inbox was last listed and read.' })
  lastPolledAt!: Date | null;

  @ApiProperty({ ...NULLABLE_TEXT, description: 'Why polling or sending is failing, if it is.' })
  lastError!: string | null;

  @ApiProperty({ description: 'Files whose delivery is not confirmed yet.' })
  unsentFiles!: number;

  @ApiProperty() unreadableCount!: number;

  @ApiProperty({
    type: [UnreadableFileView],
    description: `Inbox files that could not be applied: the first ${MAX_UNREADABLE_SHOWN} by name.`,
  })
  unreadable!: UnreadableFileView[];
}
